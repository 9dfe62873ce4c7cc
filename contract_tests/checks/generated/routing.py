"""Keeps a generated id from leading a request to another route."""

import re
from collections.abc import Iterable

from memock.contract_tests.checks.generated.drafts import Draft
from memock.schemas.contract import Operation
from memock.schemas.routes import Routes

_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_DELIMITERS = re.compile(r"[/\\;:?#%.\x00-\x1f]")
_MARK = "memock-"


class Route:
    def __init__(self, operation: Operation, others: Iterable[Operation]) -> None:
        self._operation = operation
        self._routes = Routes(o for o in others if o.method == operation.method)

    def leads_here(self, draft: Draft) -> bool:
        operation = self._operation
        steps = ["".join(draft.parameters.get(name, ())) for name in operation.path_names]
        if not all(step.strip(".") for step in steps):
            return False
        path, _ = operation.request({name: list(t) for name, t in draft.parameters.items()})
        match = self._routes.match(operation.method, path.partition("?")[0])
        return bool(match and match[0].route_key == operation.route_key)

    def disarmed(self, draft: Draft, ordinary: Draft) -> Draft:
        """For a service, which has routes that the contract lacks, and may decode before it routes.

        A generated id loses whatever could end a step of the path, and is no word such as `export`.
        """
        for name in self._operation.path_names:
            texts, schema = draft.parameters.get(name, ()), self._operation.parameters[name].schema
            if not texts or texts == ordinary.parameters.get(name) or _PLAIN.fullmatch(texts[0]):
                continue
            if not any(texts[0] in branch.node.get("enum", ()) for branch in schema.branches):
                text = _MARK + _DELIMITERS.sub("", texts[0].removeprefix(_MARK))
                draft = draft.having({name: (text,)})
        return draft
