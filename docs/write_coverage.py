"""Writes reference/coverage.md. Run it after changing a contract; a test compares the two."""

from collections.abc import Iterator
from pathlib import Path

from memock.schemas.bundle import resolve
from memock.schemas.contract import Api, load_apis

INTRODUCTION = """# Coverage

Every operation that memock serves. All are stateful. `python docs/write_coverage.py` writes this
page from the contracts.

The [evidence](../explanation/vendors.md#evidence) is for the route and its fields. A field with
no effect is validated, and a setting is stored and returned, but the mock's other responses do not
depend on it.
"""


def section(api: Api) -> Iterator[str]:
    yield f"\n## `{api.name}`\n"
    yield "| Operation | Route | SDK method | Effect | Evidence | Accepted, with no effect |"
    yield "|---|---|---|---|---|---|"
    for operation in api.operations:
        route = f"`{operation.method} {operation.path.removeprefix(api.base_path)}`"
        method = f"`{operation.sdk_method}`" if operation.sdk_method else ""
        idle = [n for n, p in operation.parameters.items() if "x-no-effect" in p.schema.keywords]
        idle += idle_fields(api, operation.body.schema.node) if operation.body else []
        cells = (f"`{operation.id}`", route, method, operation.effect, operation.evidence)
        yield f"| {' | '.join(cells)} | {', '.join(f'`{name}`' for name in idle)} |"
    if routes := api.document.get("x-unserved"):
        listed = ", ".join(f"`{route.replace(api.base_path, '')}`" for route in routes)
        yield f"\nRoutes are under `{api.base_path}`. memock lacks these of the vendor's:"
        yield listed


def idle_fields(api: Api, node: dict) -> Iterator[str]:
    model = resolve(api.document, node)
    for part in model.get("allOf", []):
        yield from idle_fields(api, part)
    for name, field in model.get("properties", {}).items():
        if "x-no-effect" in field:
            yield name
        elif "items" in field:
            yield from (f"{name}[].{inner}" for inner in idle_fields(api, field["items"]))


if __name__ == "__main__":
    lines = [line for api in load_apis().values() for line in section(api)]
    page = Path(__file__).parent / "reference/coverage.md"
    page.write_text(INTRODUCTION + "\n".join(lines) + "\n")
