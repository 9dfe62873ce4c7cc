"""The rule for Chinese: a sentence is kept as it is, and links the names in it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from memock.mock_server.memory.extraction import Statement
from memock.mock_server.memory.rules.chinese_names import (
    Name,
    any_of,
    ending,
    listed,
    names_in,
    simplified,
)

_MOST_NAMES = 12
"""Each link repeats its sentence, so a long list of names would multiply the text."""

# A pattern with such characters is slow to compile, so none is compiled at start-up.
_HAN = "[\u3400-\u9fff]"
_KANA_OR_HANGUL = "[\u3041-\u30fa\uff66-\uff9d\u1100-\u11ff\uac00-\ud7af]"
_LATIN_WORD = re.compile("[A-Za-z]+")
_ENGLISH_START = re.compile(r"[A-Za-z][ -~]*? [a-z]")
_PAUSES = ",;:\u3002\uff01\uff0c\uff1a\uff1b"
_PAUSE = f"[{_PAUSES}]"
_MYSELF = "(?<![自忘])我(?![国校省市院司])"
_MY_NAME_IS = ("我叫", "我是", "我的名字是", "我的名字叫", "我名叫")
_DENIED_OR_PASSIVE = "[不没未被遭]|否认|拒绝|受到|接受|获得|得到"


def is_chinese(sentence: str) -> bool:
    """Japanese is not, nor is an English sentence that has a Chinese name in it."""
    if sentence.isascii() or not re.search(_HAN, sentence) or re.search(_KANA_OR_HANGUL, sentence):
        return False
    is_mostly_han = len(re.findall(_HAN, sentence)) >= len(_LATIN_WORD.findall(sentence))
    return is_mostly_han and not _ENGLISH_START.match(sentence)


def is_small_talk(sentence: str) -> bool:
    return not re.sub(rf"{any_of('small_talk')}|\W", "", simplified(sentence))


def read_chinese(sentence: str, speaker: str | None) -> list[Statement]:
    """One statement for each link. The first has the sentence unchanged."""
    text = simplified(sentence)
    names = list(islice(_others(sentence, text, speaker), _MOST_NAMES))
    myself = re.search(_MYSELF, text)
    if speaker and (myself or len(names) < 2):
        start = myself.start() if myself else 0
        names.insert(0, Name(speaker, "", start, start))
    if len(names) < 2:
        subject, label = (names[0].text, names[0].label or None) if names else (None, None)
        return [Statement(sentence, subject=subject, subject_label=label)]
    return [
        Statement(
            # Facts that have the same subject and the same sentence would be merged.
            f"{sentence}\uff08{subject.text}\u3001{target.text}\uff09" if index else sentence,
            subject=subject.text,
            subject_label=subject.label or None,
            target=target.text,
            target_label=target.label or None,
        )
        for index, (subject, target) in enumerate(_links(names, text))
    ]


def _others(sentence: str, text: str, speaker: str | None) -> Iterator[Name]:
    """Each name once, but for the speaker's own."""
    seen = {speaker}
    for name in names_in(sentence):
        is_own = speaker and name.label == "Person" and text.endswith(_MY_NAME_IS, 0, name.start)
        if name.text not in seen and (not is_own or text.startswith("的", name.end)):
            yield name
        seen.add(name.text)


def _links(names: list[Name], text: str) -> Iterator[tuple[Name, Name]]:
    """The actor of a clause links to its other names, and the first actor to the later ones."""
    clauses = [[names[0]]]
    for previous, name in pairwise(names):
        gap, clause = text[previous.end : name.start], clauses[-1]
        if re.search(_PAUSE, gap):
            clauses.append([name])
        elif len(clause) == 1 and name.label == "Person" and _is_post(previous, gap):
            clause.insert(0, name)
        else:
            clause.append(name)
    for clause in clauses:
        if clause is not clauses[0]:
            yield clauses[0][0], clause[0]
        yield from ((clause[0], name) for name in clause[1:])


def _is_post(employer: Name, gap: str) -> bool:
    """As in 北京大学教授王芳, where the one who acts is 王芳."""
    is_title = len(gap) <= 8 and "了" not in gap and bool(ending(gap, "titles"))
    return is_title and employer.label in ("Organization", "Location")


def sorts_of(name: str, sentences: Iterable[str]) -> list[str]:
    """English words for what a name is, the closest first. They come from its suffix or title."""
    name = simplified(name)
    own = listed("organizations").get(name) or listed("suffixes").get(ending(name, "suffixes"))
    if own or ending(name, "trades"):
        return own or listed("suffixes")["公司"]
    titles = [ending(name, "titles")]
    for text in map(simplified, sentences):
        before, _, after = text.partition(name)
        titles += [ending(before, "titles"), *_titles_in(after)]
    return [word for title in titles if title for word in listed("titles")[title]]


def _titles_in(rest: str) -> tuple[str, ...]:
    """In what follows a name. Of 博士是北京大学的教授 they are 博士 and 教授."""
    title, words = any_of("titles"), f"[^{_PAUSES}]{{0,30}}?"
    copula = f"[,\uff0c]?(?:目前|现在|也|都|曾)?(?:是|作为|现任|成为|(?:在{words})?(?:担任|当))"
    found = re.match(rf"({title})?(?:{copula}{words}({title})(?![^\W和兼]))?", rest)
    return found.groups("") if found else ()


def sorts_described(description: str) -> list[str]:
    """Of 在大学任教的教授 it is the English for 教授: the noun comes last."""
    clause = re.split(_PAUSE, simplified(description), maxsplit=1)[0]
    nouns = re.findall(any_of("titles", "suffixes", "nouns"), clause)
    tables = (listed("nouns"), listed("titles"), listed("suffixes"))
    return next((t[noun] for noun in nouns[::-1] for t in tables if noun[1:] and noun in t), [])


def verbs_of(statement: Statement) -> list[str]:
    """English verbs for what the subject does to the target, the closest first."""
    target, verb = simplified(statement.target or ""), any_of("verbs")
    before, found, after = simplified(statement.sentence).partition(target)
    before = re.split(_PAUSE, before[-30:])[-1].rpartition(simplified(statement.subject or "\n"))[2]
    said = re.search(f"({verb})[了过]?[于在到]?{any_of('titles')}?$", before)
    if not said and before.endswith(tuple("在对与和向从为跟")):
        said = re.match(f"[^{_PAUSES}的]{{0,4}}?({verb})", after)
    if not found or not said or re.search(_DENIED_OR_PASSIVE, before + said[0]):
        return []
    # The speaker is also the subject of 他住在北京 and 我妈妈住在北京.
    is_actor = statement.subject_label or re.match(f"我们?(?:现在|目前|也)?(?:在|{verb})", before)
    fits = statement.target_label != "Location" or said[1] in listed("place_verbs")
    return listed("verbs")[said[1]] if is_actor and fits else []
