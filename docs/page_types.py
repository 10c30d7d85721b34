"""Writes build/api.d.ts: the events and the HTTP API's models, as global types. `npm run check` runs it before tsc."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arcade.journal.progress import Progress
from arcade.traces.export import trace_schema
from docs.generate import Schema, fetch_openapi

ROOT = Path(__file__).parents[1]
JSON2TS = ["node_modules/.bin/json2ts", "--unreachableDefinitions", "--no-additionalProperties"]


def references(schema: object) -> list[str]:
    return re.findall(r'"#/components/schemas/(\w+)"', json.dumps(schema))


def sent_models(openapi: Schema) -> Iterator[str]:
    """The names of the models that responses hold, at any depth."""
    names = references([route["responses"] for methods in openapi["paths"].values() for route in methods.values()])
    for name in names:
        names += set(references(openapi["components"]["schemas"][name])).difference(names)
        yield name


def typescript_schema() -> Schema:
    openapi, trace = fetch_openapi(), trace_schema()
    sent = {*sent_models(openapi), "Progress"}
    models = {"Progress": Progress.model_json_schema(), **openapi["components"]["schemas"]}
    for name in sent:  # A response has every field, even one that has a default.
        models[name]["required"] = list(models[name]["properties"])
    models |= trace["$defs"]

    def adapt(node: Any, *, is_request: bool) -> Any:
        if isinstance(node, list):
            return [adapt(item, is_request=is_request) for item in node]
        if not isinstance(node, dict):
            return node
        if name := node.get("$ref", "").rpartition("/")[2]:
            return {"tsType": f"Partial<{name}>" if is_request and name in sent else name}
        # json2ts would declare a type for each field that has a title.
        kept = {key: value for key, value in node.items() if key != "title" or isinstance(value, dict)}
        if "scene" in kept:  # The schemas leave a scene's shape to its family.
            kept["scene"] = {"tsType": "Scene"}
        return {key: adapt(value, is_request=is_request) for key, value in kept.items()}

    requests = models.keys() - sent - trace["$defs"].keys()
    definitions = {name: adapt(model, is_request=name in requests) for name, model in models.items()}
    definitions["RunEvent"] = {"oneOf": adapt(trace["oneOf"], is_request=False)}
    return {"title": "ApiTypes", "type": "object", "$defs": definitions}


if __name__ == "__main__":
    module = subprocess.check_output(JSON2TS, input=json.dumps(typescript_schema()), encoding="utf-8", cwd=ROOT)
    # Aliases, because an interface would silently merge with one of the DOM's that has its name.
    aliases = re.sub(r"^export (?:interface (\w+)|type (\w+) =)", r"type \1\2 =", module, flags=re.MULTILINE)
    (ROOT / "build").mkdir(exist_ok=True)
    (ROOT / "build/api.d.ts").write_text(aliases, encoding="utf-8")
