"""Finds objects to read: those that the user named, else some that the deployment lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from memock.contract_tests.checks.plan import IdSource, Plan, collection_of
from memock.contract_tests.client.client import Client
from memock.contract_tests.client.ledger import PREFIX
from memock.contract_tests.findings.exchange import Ids, is_id
from memock.schemas.contract import Operation

_MOST = 3


@dataclass(frozen=True)
class Choice:
    ids: Ids
    is_listed: bool = False
    """True if the deployment itself says that the object exists."""


class Finder:
    def __init__(self, client: Client, plan: Plan) -> None:
        self._client, self._plan = client, plan
        self._listed: dict[str, list[Ids]] = {}

    def choices(self, operation: Operation) -> list[Choice]:
        """Never empty: the last resort is the contract's examples, which name the demo world."""
        named, examples = self._client.target.ids, operation.subjects
        missing = [name for name in examples if name not in named]
        known = {name: named.get(name, example) for name, example in examples.items()}
        if not missing:
            return [Choice(known)]
        # The last id is the most particular, and a list of those comes with the ids before it.
        listed = self._list(operation, missing[-1])
        if self._client.target.options.spec:
            # Which field holds the id was a guess.
            parameter = operation.parameters.get(missing[-1])
            listed = [
                ids for ids in listed if parameter and not parameter.read([ids[missing[-1]]])[1]
            ]
        # Where the user named the particular one, a listed object need not be its parent.
        is_sure = missing[-1] == list(examples)[-1]
        return [Choice({**known, **ids, **named}, is_sure) for ids in listed] or [Choice(known)]

    def _list(self, operation: Operation, name: str) -> list[Ids]:
        key = name if name in self._plan.sources else collection_of(operation, name)
        if key not in self._listed:
            sources, example = self._plan.sources.get(key, ()), operation.subjects[name]
            found = (ids for source in sources for ids in self._read(source, name, example))
            self._listed[key] = list(islice(found, _MOST))
        return self._listed[key]

    def _read(self, source: IdSource, name: str, example: str) -> Iterator[Ids]:
        for parent in self.choices(self._client.operations[source.operation]):
            reply = self._client.call(source.operation, parent.ids, **source.values)
            found = [
                str(item[source.id_field])
                for item in reply.values(f"{source.items}[*]")
                if reply.succeeded and self._is_usable(item, source.id_field)
            ]
            for value in sorted(dict.fromkeys(found), key=lambda value: value != example):
                yield {**reply.ids, name: value}

    def _is_usable(self, item: object, field: str) -> bool:
        """What this or another run made may be gone at any moment."""
        if not isinstance(item, dict) or not (
            is_id(item.get(field)) or type(item.get(field)) is int
        ):
            return False
        texts = (text for text in item.values() if isinstance(text, str))
        return not any(PREFIX in text or self._client.ledger.owns(text) for text in texts)
