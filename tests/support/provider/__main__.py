"""Serves the realistic profile in real time, so that you can watch a run against it in the page or the terminal."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

from arcade.settings import Settings
from tests.support.provider import MODEL_IDS, FakeProvider
from tests.support.provider.profile import MISTAKES, Realistic


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.support.provider",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--data", type=Path, default=Settings().data, help="the arcade's data folder, to read seeds in")
    parser.add_argument("--port", type=int, default=0, help="0 takes a free one")
    parser.add_argument("--seconds", type=float, default=1_800, help="stop after this long")
    parser.add_argument("--speed", type=float, default=200, help="tokens a second; 0 never waits")
    parser.add_argument("--mishap", choices=MISTAKES, default="reset", help="what happens to one stream of each run")
    options = parser.parse_args()

    script = Realistic(options.data, mishap=options.mishap, speed=options.speed)
    with FakeProvider(script, key=None, port=options.port) as server, suppress(KeyboardInterrupt):
        for provider, model in MODEL_IDS.items():
            print(f"--agent {provider}:{model} --base-url {server.base_url(provider)}")
        print(f"Any key will do, and compatible needs none. It plays the runs in {options.data}.")
        print(f"It stops in {options.seconds:g} s.", flush=True)
        time.sleep(options.seconds)
    for rejection in server.rejections:
        print(f"Refused: {rejection}")


if __name__ == "__main__":
    main()
