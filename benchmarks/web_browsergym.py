"""BrowserGym's side of `benchmarks.web`. It runs in an environment of its own, and imports nothing of the arcade.

python web_browsergym.py CHROMIUM PAGES TASK ROLE EPISODES
"""

import json
import sys
import time
from importlib import import_module
from typing import Any

OFFLINE = ("--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-background-networking")


def use_browser(program: str) -> None:
    """BrowserGym has no option for the second browser that it starts, for its chat."""
    browser_type = import_module("playwright.sync_api").BrowserType
    launch = browser_type.launch

    def launch_program(self: object, args: list[str], **options: Any) -> Any:
        return launch(self, args=[*args, *OFFLINE], executable_path=program, **options)

    browser_type.launch = launch_program


def main(program: str, pages: str, task: str, role: str, episodes: str) -> None:
    use_browser(program)
    env = import_module("gymnasium").make(
        f"browsergym.miniwob:browsergym/miniwob.{task}", task_kwargs={"base_url": pages}
    )
    times: dict[str, list[float]] = {"reset": [], "step": []}
    for seed in range(int(episodes)):
        began = time.perf_counter()
        seen, _ = env.reset(seed=seed)
        times["reset"].append(time.perf_counter() - began)
        nodes = [node for node in seen["axtree_object"]["nodes"] if node.get("role", {}).get("value") == role]
        began = time.perf_counter()
        seen, *_ = env.step(f"click({nodes[-1]['browsergym_id']!r})")
        times["step"].append(time.perf_counter() - began)
        if seen["last_action_error"]:
            sys.exit(seen["last_action_error"])
    env.close()
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
