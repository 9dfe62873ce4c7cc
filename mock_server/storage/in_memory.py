"""Where workspaces keep their state. Without --data, that is memory."""

from contextlib import AbstractContextManager, nullcontext

from memock.mock_server.storage.state import State


class Storage:
    def stored(self) -> dict[str, State]:
        """What an earlier server left, by workspace."""
        return {}

    def keep(self, name: str, state: State, replacing: State | None = None) -> State:
        """A copy of `state` for this workspace. The caller then closes what it replaces."""
        return state.copy()

    def note(self, state: State) -> None:
        """Keep its clock and its ingestion mode too, in the transaction that is open."""

    def remove(self, name: str, state: State) -> None:
        """The caller then closes its state."""

    def guarding(self, name: str) -> AbstractContextManager[None]:
        """Turns a failure of the storage, in the block, into a refusal."""
        return nullcontext()

    def close(self) -> None:
        pass
