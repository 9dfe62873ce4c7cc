"""Score a chat: the answers that a search finds, and the facts that corrections end."""

from dataclasses import astuple, dataclass

from recall.chat import Chat, Correction
from recall.zep_user import Fact, ZepUser

LIMIT = 5


@dataclass(frozen=True)
class Score:
    questions: int = 0
    answered: int = 0
    """Questions with an evidence turn among the episodes of the first five facts."""
    corrections: int = 0
    corrected: int = 0
    """Corrections that ended every fact they pick out. One that picks out no fact has failed."""
    near_corrections: int = 0
    misread: int = 0
    """Near-corrections that ended a fact they pick out."""
    wrongly_ended: int = 0
    """Ended facts that no correction explains, whichever turn ended them."""

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def score(url: str, chat: Chat) -> Score:
    """Play the chat as a new user of the mock at `url`, which must ingest at once."""
    user = ZepUser(url, chat.first_name)
    thread = user.new_thread()
    facts: list[Fact] = []
    ended_by: dict[str, str] = {}
    for turn in chat.turns:
        user.add(thread, [turn])
        facts = user.facts()
        ended_by = {f.uuid: ended_by.get(f.uuid, turn.id) for f in facts if f.is_ended}
    position = {turn.id: number for number, turn in enumerate(chat.turns)}

    def endings(label: Correction) -> set[str | None]:
        said = [fact for fact in facts if label.turn in {turn.id for turn in fact.turns}]
        return {ended_by.get(fact.uuid) for fact in said if label.is_about(fact.text)}

    def is_explained(fact: Fact) -> bool:
        # The fact may come from any turn, since the assistant repeats what the user says.
        end = position[ended_by[fact.uuid]]
        return any(c.is_about(fact.text) and position[c.by] <= end for c in chat.corrections)

    def found(query: str) -> set[str]:
        return {turn.id for fact in user.search_facts(query, LIMIT) for turn in fact.turns}

    return Score(
        questions=len(chat.questions),
        answered=sum(bool(q.evidence & found(q.text)) for q in chat.questions),
        corrections=len(chat.corrections),
        corrected=sum(endings(label) == {label.by} for label in chat.corrections),
        near_corrections=len(chat.near_corrections),
        misread=sum(label.by in endings(label) for label in chat.near_corrections),
        wrongly_ended=sum(fact.is_ended and not is_explained(fact) for fact in facts),
    )
