"""The operations of several APIs, and the names that users call them by."""

import difflib
from collections import defaultdict
from collections.abc import Mapping

from memock.schemas.contract import Api, Operation
from memock.schemas.phrasing import show_value


class Catalog:
    """`API:operationId` always names one operation.

    A bare id stays with the API that has had it longest, so that a new vendor changes the meaning
    of no command, test or baseline. It also names the operation of a user's own OpenAPI file.
    """

    def __init__(self, apis: Mapping[str, Api]) -> None:
        self.apis = apis
        every = [operation for api in apis.values() for operation in api.operations]
        firsts: dict[tuple[str, str], Operation] = {}
        self.by_full_id = {o.full_id: firsts.setdefault((o.id, o.route_key), o) for o in every}
        """An operation that two APIs share counts as the first one's."""
        self.operations = list(firsts.values())
        self._by_name = defaultdict(list, {name: [o] for name, o in self.by_full_id.items()})
        for operation in sorted(self.operations, key=lambda o: o.since or "never"):
            named = self._by_name[operation.id]
            if not named or named[0].since == operation.since or apis[operation.api].is_spec:
                named.append(operation)

    def find(self, name: str) -> Operation:
        """Raises ValueError unless the name is that of one operation."""
        if len(named := self._by_name.get(name, [])) > 1:
            choices = " or ".join(operation.full_id for operation in named)
            raise ValueError(f"several APIs have {name}; say {choices}")
        if not named:
            raise _unknown(name, list(self._by_name))
        return named[0]

    def full_ids(self, name: str) -> frozenset[str]:
        """Of all that the name stands for. It may also be a method of several SDKs."""
        named = {operation.full_id for operation in self._by_name.get(name, ())}
        every = [operation for api in self.apis.values() for operation in api.operations]
        named |= {self.by_full_id[o.full_id].full_id for o in every if o.sdk_method == name}
        if not named:
            raise _unknown(name, [*self._by_name, *(o.sdk_method for o in every if o.sdk_method)])
        return frozenset(key for key, first in self.by_full_id.items() if first.full_id in named)

    def name_of(self, operation: Operation) -> str:
        """The shortest that stands for it."""
        first, named = self.by_full_id[operation.full_id], self._by_name[operation.id]
        return first.id if len(named) == 1 and named[0] is first else first.full_id


def _unknown(name: str, known: list[str]) -> ValueError:
    [close] = difflib.get_close_matches(name[:100], known, n=1, cutoff=0)
    return ValueError(f"no operation is called {show_value(name)}; did you mean {close}?")
