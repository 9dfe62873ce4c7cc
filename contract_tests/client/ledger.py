"""What a run has made. Nothing else may be changed, and all of it must be removed."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memock.contract_tests.findings.exchange import Exchange, Ids

if TYPE_CHECKING:
    from memock.contract_tests.client.client import Client

PREFIX = "memock-check-"


@dataclass(frozen=True, kw_only=True)
class Resource:
    """A kind of object that a run can make, by the ids of its operations."""

    noun: str
    create: str
    delete: str
    read: str | None
    """It answers 404 once the object is gone."""
    id_name: str
    """What the other operations call its id."""
    id_field: str
    """Where the reply to `create` has the id. If the request has it too, the caller chooses it."""
    mark_field: str
    """The path of a field of both request and reply, whose value no object had before this run."""
    is_finished: Callable[["Client", Exchange], bool] = lambda client, deletion: True
    """Asks the deployment whether a delete is over, where it has a way to say."""


@dataclass(eq=False)
class OwnObject:
    resource: Resource
    mark: str
    ids: Ids
    """Its own id, once that is known, and those of what it belongs to."""
    is_confirmed: bool = False
    """False while the request that makes it has had no reply."""
    trouble: str = "the run was interrupted"
    """Why it is still in the ledger."""

    @property
    def id(self) -> str | None:
        return self.ids.get(self.resource.id_name)

    def __str__(self) -> str:
        mark = f"{self.resource.mark_field} {self.mark}"
        name = self.mark if self.id == self.mark else f"{self.id or 'of unknown id'} ({mark})"
        doubt = "" if self.is_confirmed else ", if it was made"
        return f"{self.resource.noun} {name}{doubt}: {self.trouble}"


class Ledger:
    def __init__(self) -> None:
        self.objects: list[OwnObject] = []
        """What may still exist, oldest first."""
        self._ids: set[str] = set()

    def new_name(self) -> str:
        """Random whatever the seed, so that it is nobody's, not even another run's."""
        name = PREFIX + secrets.token_hex(8)
        self._ids.add(name)
        return name

    def adopt(self, returned_id: str) -> None:
        self._ids.add(returned_id)

    def owns(self, value: object) -> bool:
        return isinstance(value, str) and value in self._ids
