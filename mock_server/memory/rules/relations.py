"""Reads a clause as a subject, a relation and a target. The relations are in relations.toml."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from memock.mock_server.memory.english.lexicon import (
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    Words,
    entries,
    listed,
    read_data,
    words_of,
)
from memock.mock_server.memory.english.names import (
    is_given_name,
    later_names,
    may_be_name,
    name_at,
    opening_name,
)
from memock.mock_server.memory.english.small_talk import is_small_talk
from memock.mock_server.memory.english.verbs import (
    agreeing,
    base_of,
    is_adverb,
    is_participle,
    with_s,
)
from memock.mock_server.memory.extraction import Statement, opposite
from memock.mock_server.memory.rules.targets import as_name, object_of, rejected_in

DATA = read_data(__file__, "relations.toml")


@dataclass(frozen=True)
class _Rule:
    relation: str
    label: str | None = None
    is_sole: bool = False
    needs_bare_name: bool = False
    contradicts: str = ""
    is_denial: bool = False
    is_loose: bool = False
    signs: str = ""


@dataclass(frozen=True)
class Setting:
    """The message that a clause stands in."""

    words: list[str]

    @cached_property
    def is_correction(self) -> bool:
        return listed("corrections").occur_in(self.words)

    def allows(self, rule: _Rule, rest: str) -> bool:
        """Whether a loose verb has its relation: "I am at Acme" may only say where."""
        is_change = self.is_correction and rest.endswith((" now", " these days"))
        return is_change or Words(entries(rule.signs)).occur_in(self.words)

    @cached_property
    def tells_of_a_person(self) -> bool:
        return Words({"he is", "she is", "he's", "she's", "hes", "shes"}).occur_in(self.words)


def _rules() -> dict[str, _Rule]:
    """By each of their verbs, in the first person and in the third."""
    rules = {}
    for relation, given in DATA["relations"].items():
        lists = {key: entries(given.get(key, "")) for key in ("verbs", "denials", "loose")}
        rule = _Rule(relation, **{key: value for key, value in given.items() if key not in lists})
        for key, phrases in lists.items():
            varied = replace(rule, is_denial=key == "denials", is_loose=key == "loose")
            for phrase in phrases:
                verb, space, rest = phrase.partition(" ")
                rules[phrase] = rules[agreeing(verb) + space + rest] = varied
    return rules


_RULES = _rules()
_LONGEST_VERB = 7
_EXCLUSIVE = [entries(text) for text in DATA["kinds"]["exclusive"]]
_JOBS = set(entries(DATA["kinds"]["jobs"]))
_REPLACEABLE = set(DATA["kinds"]["replaceable"].split())
_CLAUSE_VERBS = listed("clause_verbs")
_STOPPED = re.compile(r"(?:stopped|quit|gave up|given up) (\w+ing)\b")
_TURNED = re.compile(rf"^(?:gone|went|turned) (?=(?:{'|'.join(_EXCLUSIVE[0])})\b)")
_ORIGIN = re.compile(r"(?<=ed )from .{1,40}? (?=to )")
_JOB = re.compile(r"(?:an? |the )((?:[\w-]+ ){1,3})(?:at|for) (.+)")
_SHARED_SUBJECT = re.compile(r"(?:(?i:my|our) \w+|\w+) and I |[Ww]e ")
_ALSO = {"too", "also", "another", "well"}


def read_relation(clause: str, speaker: str | None, setting: Setting) -> Statement | None:
    """Its sentence is the clause as it was given."""
    if clause.startswith("I "):
        subject, predicate = speaker, clause[2:]
    elif shared := _SHARED_SUBJECT.match(clause):
        subject, predicate = speaker, clause[shared.end() :]
        if (predicate := re.sub("^are(?= .*(?:in|at|to) )", "am", predicate)).startswith("are "):
            return None
    else:
        subject = opening_name(clause)
        predicate = clause[len(subject) + 1 :] if clause.startswith(f"{subject} ") else ""
    if not (subject and predicate):
        return None
    words, is_denied = _plain(predicate)
    is_other = subject != speaker and clause.startswith(subject)
    if is_other and words[:1] in (["have"], ["like"], ["love"]) and not is_denied:
        return None  # "Sounds like fun" and "Books have power" start with no name
    found = _by_rule(words, is_denied, setting)
    if not found and subject == speaker:
        said = set(words_of(predicate))
        is_change = bool(said & {"now", "nowadays", "instead", "actually"}) and not said & _ALSO
        found = _by_verb(words, is_denied, is_change)
    if not found:
        return None
    replaced = _replaced(found, predicate, setting)
    return replace(
        found, sentence=clause, subject=subject, contradicts=found.contradicts + replaced
    )


@lru_cache
def relation_of_verb(verb: str) -> str | None:
    """Of "works for" it is WORKS_AT."""
    statement = read_relation(f"Ada {verb} Acme", None, Setting([]))
    return statement.relation if statement and statement.target == "Acme" else None


def sole_statement(relation: str, target: str) -> Statement:
    return _statement(next(r for r in _RULES.values() if r.relation == relation), target, False)


def _plain(predicate: str) -> tuple[list[str], bool]:
    """Its words, less the adverbs, denials and tense marks around its verb; and if it denies."""
    words = _ORIGIN.sub("", predicate, count=1).split(" ")
    kept: list[str] = []
    is_denied, at = False, 0
    for at, word in enumerate([*words[:12], ""]):
        following = next((w for w in words[at + 1 : at + 4] if not _is_qualifier(w)), "")
        if word in ("not", "never", "longer") or ((word, following) == ("used", "to") and not kept):
            is_denied = not is_denied
        elif word == "no" and words[at + 1 : at + 2] != ["longer"]:
            break
        elif (
            (word in ("do", "does") and following and _is_qualifier(words[at + 1]) and not kept)
            or (word in ("have", "has") and is_participle(following) and following != "got")
            or (word == "to" and at and words[at - 1] == "used" and not kept)
        ):
            continue
        elif word in ("am", "is", "be") and not kept:
            kept.append("am")
        elif not is_adverb(word) or not words[at + 1 :]:
            break
    rest = _TURNED.sub("am ", " ".join(words[at:]))
    if (stopped := _STOPPED.match(rest)) and (verb := base_of(stopped[1])):
        rest, is_denied = verb + rest[stopped.end() :], not is_denied
    return [*kept, *rest.split()], is_denied


def _is_qualifier(word: str) -> bool:
    return word == "not" or is_adverb(word)


def _by_rule(words: list[str], is_denied: bool, setting: Setting) -> Statement | None:
    for length in range(min(_LONGEST_VERB, len(words) - 1), 0, -1):
        verb, rest = " ".join(words[:length]), " ".join(words[length:])
        if not (rule := _RULES.get(verb)) or (rule.is_loose and not setting.allows(rule, rest)):
            continue
        if rule.relation == "IS" and (job := _JOB.fullmatch(rest)):
            is_job = job[1].lower().split()[-1] in _JOBS and (" at " in rest or job[2][0].isupper())
            if is_job and as_name(job[2]):
                rule, rest = _RULES["work at"], job[2]
        if target := _target(rule, rest):
            if verb.endswith(" for") and (setting.tells_of_a_person or is_given_name(target)):
                return None  # a person is no employer
            return _statement(rule, target, is_denied != rule.is_denial)
    return None


def _target(rule: _Rule, rest: str) -> str | None:
    if rule.label:
        return as_name(rest)
    target = object_of(rest)
    words = words_of(target)
    if rule.needs_bare_name:
        is_trip = re.search(r"^the | for (?:an?|the|my|\d+|two) ", rest)
        return target if target == as_name(rest) and not is_trip else None
    if not words or words[0] in PRONOUNS or words[0] in PREPOSITIONS or is_small_talk(words):
        return None
    is_tense = rule.relation in ("IS", "HAS") and (
        rest.startswith("to ") or (rest.startswith(words[0]) and _is_verb_form(rule, words[0]))
    )
    return None if is_tense else target


def _is_verb_form(rule: _Rule, word: str) -> bool:
    """As after the "am" of "I am going", and the "have" of "I have seen"."""
    return word.endswith("ing") if rule.relation == "IS" else is_participle(word)


def _by_verb(words: list[str], is_denied: bool, is_change: bool) -> Statement | None:
    """Any verb in the present names a relation, if its object is short and plain."""
    verb, *rest = words or [""]
    is_plain = verb.isalpha() and verb.islower() and not is_participle(verb)
    if not is_plain or verb in FUNCTION_WORDS or verb in _CLAUSE_VERBS:
        return None
    if verb in _RULES or rest[:1] in (["to"], ["and"], ["or"]) or " ".join(words[:2]) in _RULES:
        return None
    link = rest[:1] if rest[1:] and rest[0] in PREPOSITIONS else []
    target = object_of(" ".join(rest[len(link) :]))
    parts = words_of(target)
    has_name = later_names(f"a {target}") and name_at(target) != target
    if len(parts) > 4 or has_name or not PRONOUNS.isdisjoint(parts) or "my" in parts:
        return None
    relation = "_".join([with_s(verb), *link]).upper()
    rule = _Rule(relation, is_sole=is_change and relation in _REPLACEABLE)
    return _statement(rule, target or None, is_denied)


def _statement(rule: _Rule, target: str | None, is_denied: bool) -> Statement:
    rivals = [rule.relation] if is_denied else rule.contradicts.split()
    if not is_denied:
        rivals += [r.relation for r in _CONTRADICTING if rule.relation in r.contradicts.split()]
    contradicts = [(relation, target) for relation in rivals if target]
    if rule.relation == "IS" and not is_denied:
        states = next((kinds for kinds in _EXCLUSIVE if (target or "").lower() in kinds), [])
        contradicts += [("IS", state) for state in states]
    return Statement(
        "",
        relation=opposite(rule.relation) if is_denied else rule.relation,
        target=target,
        target_label=rule.label,
        is_sole=rule.is_sole and not is_denied,
        contradicts=tuple(contradicts),
    )


_CONTRADICTING = list(
    {rule.relation: rule for rule in _RULES.values() if rule.contradicts}.values()
)


def _replaced(found: Statement, predicate: str, setting: Setting) -> tuple[tuple[str, str], ...]:
    """ "Tea, not coffee" replaces coffee. To "actually prefer aisle seats" ends other seats."""
    targets = rejected_in(predicate)
    words = (found.target or "").split()
    is_sort = 1 < len(words) < 4 and may_be_name(words[-1]) and FUNCTION_WORDS.isdisjoint(words)
    said = words_of(predicate)
    if is_sort and "prefer" in said and setting.is_correction and _ALSO.isdisjoint(said):
        targets.append(words[-1])
    is_denial = found.relation.startswith("NOT_")
    return () if is_denial else tuple((found.relation, target) for target in targets)
