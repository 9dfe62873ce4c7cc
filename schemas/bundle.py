"""Joins a document and the model files that it refers to into one self-contained document."""

import json
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]


class ContractError(Exception):
    """A contract file cannot be read or used."""


def bundle(path: Path) -> JsonObject:
    """Read `path`, with each file it reaches by `$ref` moved to `components/schemas/TITLE`."""
    root = path.resolve()
    titles: dict[Path, str] = {}
    models: JsonObject = {}

    def relink(node: Any, file: Path) -> Any:
        if isinstance(node, list):
            return [relink(item, file) for item in node]
        if not isinstance(node, dict):
            return node
        return {
            key: local_ref(value, file) if key == "$ref" else relink(value, file)
            for key, value in node.items()
        }

    def local_ref(ref: str, file: Path) -> str:
        name, _, pointer = ref.partition("#")
        target = (file.parent / name).resolve() if name else file
        if target == root:
            return f"#{pointer}"
        if target not in titles:
            model = _read(target)
            model.pop("$schema", None)
            title = model.get("title", target.stem)
            if title in titles.values():
                raise ContractError(f"{target}: another model has the title {title}")
            titles[target] = title
            models[title] = relink(model, target)
        return f"#/components/schemas/{titles[target]}{pointer}"

    document: JsonObject = relink(_read(root), root)
    document.setdefault("components", {}).setdefault("schemas", {}).update(models)
    return document


def resolve(document: JsonObject, node: JsonObject) -> JsonObject:
    """Follow a bundled node's `$ref`. Keywords beside the `$ref` win over those behind it."""
    if "$ref" not in node:
        return node
    target = document
    for key in node["$ref"].split("/")[1:]:
        if key not in target:
            raise ContractError(f"$ref {node['$ref']} leads nowhere")
        target = target[key]
    return resolve(document, target) | {key: node[key] for key in node if key != "$ref"}


def _read(path: Path) -> JsonObject:
    try:
        document: JsonObject = json.loads(path.read_bytes())
    except OSError as error:
        raise ContractError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise ContractError(f"{path}: {error}") from None
    return document
