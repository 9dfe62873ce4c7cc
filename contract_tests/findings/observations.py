"""What a run has seen of one operation, before any of it is weighed."""

from dataclasses import dataclass, field

from memock.contract_tests.findings.exchange import Exchange, Purpose

BASELINE_EVIDENCE = "baseline"
WEAK_EVIDENCE = ("assumed", "oss")
ROUTE, STATUS, CONTENT_TYPE, JSON = "route", "status", "content-type", "json"
"""The rules that other code must know by name."""


@dataclass(frozen=True)
class Rule:
    """An expectation that is checked. Baselines store its name."""

    name: str
    evidence: str

    def at(self, path: str) -> str:
        return f"{self.name} {path}".strip()


@dataclass(frozen=True)
class Difference:
    rule: Rule
    exchange: Exchange
    path: str
    """With no index and no user's key in it. Empty for the reply as a whole."""
    expected: str
    seen: str
    exact_path: str = ""
    is_shape: bool = False
    """True if it is about the reply's form. That explains any failed behaviour beneath it."""
    is_note: bool = False
    """True if it fails no deployment, whatever its evidence."""
    is_undecided: bool = False
    """True for a note that says that a field of the baseline could not be judged."""
    is_confirmed: bool = False
    """True if the deployment itself has borne out the rule, whatever its evidence."""
    detail: str = ""
    """What tells it from another fault with its key, so that accepting one excuses no other."""

    @property
    def key(self) -> str:
        return self.rule.at(self.path)

    @property
    def signature(self) -> str:
        """What a baseline accepts. A 500 for an unknown id must not excuse every 500."""
        reply = self.exchange
        request = f" ({reply.purpose}, {reply.status}){self.detail}"
        return self.key if self.path else self.key + request

    @property
    def mark(self) -> str:
        """What an acceptance covers. It is narrower than `signature`, and holds no value either."""
        reply, is_change = self.exchange, self.rule.evidence == BASELINE_EVIDENCE
        if self.rule.name == CONTENT_TYPE and not is_change:
            return f"{self.key} {self.seen}{'' if reply.succeeded else ' (error)'}"
        status = "" if reply.succeeded else f" ({reply.status})"
        particulars = self.detail + status if self.path else ""
        now = f" to {self.seen}" if self.rule.name == "type" else ""
        return self.signature + particulars + f", changed{now}" * is_change


@dataclass
class Observations:
    exchanges: list[Exchange] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    held: set[tuple[Rule, str]] = field(default_factory=set)
    """Each behaviour that was seen to hold, with its path."""
    undecided: set[Rule] = field(default_factory=set)
    excuse: str = ""
    """Why there was no successful reply, should there be none."""
    is_beyond_account: bool = False
    obstacle: str = ""
    """Why the verdict cannot be "conforms", even after a successful reply."""
    has_real_ids: bool = False
    """True if it was sent the id of an object that the deployment lists."""
    is_cut_short: bool = False
    """True if one of its checks could not go on to its end."""
    is_held_back: bool = False
    """True if one of its checks needs an operation that the options leave out."""
    unsent: set[str] = field(default_factory=set)
    """The kinds of request that the options leave out."""
    dropped: Exchange | None = None
    """A read that twice got no reply, from a deployment that went on answering."""

    @property
    def is_exercised(self) -> bool:
        return any(e.succeeded and e.purpose is Purpose.VALID for e in self.exchanges)

    @property
    def always_held(self) -> set[tuple[Rule, str]]:
        failed = {difference.key for difference in self.differences}
        return {(rule, path) for rule, path in self.held if rule.at(path) not in failed}
