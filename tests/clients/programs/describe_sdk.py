"""Prints the route, arguments and reply of each named SDK method, from its own annotations."""

import collections.abc
import contextlib
import datetime
import functools
import inspect
import json
import sys
import typing

import httpx
from zep_cloud.client import Zep

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}
models = {}


def shape(hint):
    """{"types": [...]} or {"model": NAME}, with "enum", "items" and "optional" where they apply."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Union:
        # The SDKs write an enum as a Literal or Any.
        options = [shape(arg) for arg in args if arg not in (type(None), typing.Any)] or [{}]
        types = {"types": sorted({name for option in options for name in option.get("types", [])})}
        return (options[0] if len(options) == 1 else types) | {"optional": type(None) in args}
    if origin is typing.Literal:
        return {"types": ["string"], "enum": list(args)}
    if origin in (list, collections.abc.Sequence):
        return {"types": ["array"], "items": shape(args[0])}
    if origin is dict:
        return {"types": ["object"]}
    if origin and origin.__name__ == "SyncPager":
        return shape(args[1])
    if hint is typing.Any:
        return {}
    if hint in (*SCALARS, datetime.datetime):
        return {"types": [SCALARS.get(hint, "string")]}
    if hint.__name__ not in models:
        models[hint.__name__] = None  # a model may hold itself
        names = [name for name in hint.__annotations__ if name != "model_config"]
        hints = typing.get_type_hints(hint)
        models[hint.__name__] = {name.removesuffix("_"): shape(hints[name]) for name in names}
    return {"model": hint.__name__}


def describe(name):
    sent = []
    transport = httpx.MockTransport(lambda request: sent.append(request) or httpx.Response(418))
    zep = Zep(
        api_key="k", base_url="http://127.0.0.1", httpx_client=httpx.Client(transport=transport)
    )
    method = functools.reduce(getattr, name.split("."), zep)
    hints = typing.get_type_hints(method)
    names = inspect.signature(method).parameters.keys() - {"request_options", "idempotency_key"}
    shapes = {name: shape(hints[name]) for name in names}
    # A string is sent as its argument's name, which shows where the argument goes.
    values = {
        name: [] if "items" in s else {} if "model" in s or s["types"] == ["object"] else f"~{name}"
        for name, s in shapes.items()
    }
    with contextlib.suppress(Exception):
        method(**values)
    [request] = sent
    steps = request.url.path.split("/")
    return {
        "method": request.method,
        "path": "/".join("{}" if step.startswith("~") else step for step in steps),
        "query": {key: shapes[value[1:]] for key, value in request.url.params.items()},
        "body": {key: shapes[key] for key in json.loads(request.content or "{}")},
        "reply": None if hints["return"] is type(None) else shape(hints["return"]),
    }


print(json.dumps({"methods": {name: describe(name) for name in sys.argv[1:]}, "models": models}))
