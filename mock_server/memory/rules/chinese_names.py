"""Finds the people, places and organisations in a Chinese sentence.

The segmenter's tags are noisy, so the lists in chinese.toml confirm them and join the pieces.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from memock.mock_server.memory.english.lexicon import read_data

_LONGEST_NAME = 24
_MOST_PIECES = 7
_RARE = 20
"""A word that the segmenter's dictionary counts less often is no everyday word."""
_PROPER_TAGS = ("nr", "nrfg", "nrt", "ns", "nt", "nz", "j", "eng")
_NOUN_TAGS = (*_PROPER_TAGS, "n", "ng", "a", "an", "b", "vn", "x")
_GLUED_PREFIXES = "对和与在从向据被把是的了"
_MIDDLE_DOTS = ("\u00b7", "\u2022", "\u30fb")
_LATIN_NAME = re.compile(r"[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,2}(?![A-Za-z0-9])")
_COUNTED = re.compile(r"[一两几多这那该各每某\d][家所个些]$")


@dataclass(frozen=True)
class Name:
    text: str
    label: str
    start: int
    end: int


@cache
def _lists() -> dict[str, Any]:
    return read_data(__file__, "chinese.toml")


@cache
def listed(key: str) -> dict[str, list[str]]:
    """The words of a list in chinese.toml, each with its English words if it has any."""
    table = _lists()[key]
    groups = table.items() if isinstance(table, dict) else [("", table)]
    return {word: english.split() for english, words in groups for word in words.split()}


@cache
def any_of(*keys: str) -> str:
    """A pattern that prefers the longest word."""
    words = sorted((word for key in keys for word in listed(key)), key=len, reverse=True)
    return f"(?:{'|'.join(words)})"


def ending(text: str, key: str) -> str:
    """The longest word of the list that the text ends with, or nothing."""
    return next((text[-n:] for n in range(10, 0, -1) if text[-n:] in listed(key)), "")


def simplified(text: str) -> str:
    """Every character keeps its position."""
    return text.translate(_simplifications())


@cache
def _simplifications() -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pair in listed("simplified")}


def names_in(sentence: str) -> Iterator[Name]:
    words, at = _Words(simplified(sentence)), 0
    while at < len(sentence):
        label, end = words.name_at(at)
        if label:
            yield Name(sentence[at:end], label, at, end)
        at = end


def _is_rare(word: str) -> bool:
    import rjieba

    return not rjieba.has_word(word) or rjieba.suggest_freq(word) < _RARE


def _segments(text: str) -> Iterator[tuple[str, str]]:
    """Words and their tags. What the segmenter glued to a word that it guessed is cut off."""
    import rjieba  # it takes a third of a second to load its dictionary

    for word, tag in rjieba.tag(text):
        is_guess = len(word) > 1 and not rjieba.has_word(word)
        if is_guess and word[0] in _GLUED_PREFIXES:
            yield from [(word[0], "p"), (word[1:], tag)]
        elif is_guess and word[-1] in listed("after_names"):
            yield from [(word[:-1], tag), (word[-1], "v")]
        else:
            yield word, tag


class _Words:
    """A segmented sentence. Each finder takes a position and returns the end of a name, or 0."""

    def __init__(self, text: str) -> None:
        self._text, at = text, 0
        self._words: dict[int, tuple[str, str]] = {}
        for word, tag in _segments(text):
            self._words[at] = word, tag
            at += len(word)

    def name_at(self, at: int) -> tuple[str | None, int]:
        """The label and the end of the longest name, or None and the next position."""
        if at not in self._words:
            return None, at + 1
        person = max(self._chinese_person(at), self._foreign_person(at))
        may_be_firm = not person or self._lends_name(person)
        firm = (self._suffixed(at) or self._brand(at)) if may_be_firm else 0
        ends = {  # of two that are equally long, the first wins
            "Organization": max(self._famous(at), firm),
            "Location": self._place(at, is_person=bool(person)),
            "Person": person,
        }
        label = max(ends, key=ends.__getitem__)
        return (label, ends[label]) if ends[label] else self._by_context(at)

    def _word(self, at: int) -> tuple[str, str]:
        return self._words.get(at, ("", ""))

    def _before(self, at: int) -> str:
        return self._text[max(at - 10, 0) : at]

    def _follows(self, at: int, key: str) -> bool:
        return bool(ending(self._before(at).rstrip("了过 "), key))

    def _spans(self, at: int) -> Iterator[tuple[str, str, str]]:
        """Ever longer runs of words from `at`, each with its last word and that word's tag."""
        span = ""
        for _ in range(_MOST_PIECES):
            word, tag = self._word(at + len(span))
            if not word or len(span := span + word) > _LONGEST_NAME:
                return
            yield span, word, tag

    def _title_after(self, at: int) -> int:
        return max((len(s) for s, _, _ in self._spans(at) if s in listed("titles")), default=0)

    def _lends_name(self, end: int) -> bool:
        """The person in 李宁公司 does, and those in 李宁投资星辰公司 and 李宁大学毕业 do not."""
        word, tag = self._word(end)
        if word in listed("suffixes"):
            return self._word(end + len(word))[0] not in listed("after_schooling")
        return word in listed("generic") and tag == "n"

    def _famous(self, at: int) -> int:
        known = listed("organizations")
        return max((at + len(span) for span, _, _ in self._spans(at) if span in known), default=0)

    def _suffixed(self, at: int) -> int:
        """Nouns up to a suffix such as 公司, and any suffixes that follow that one."""
        (first, first_tag), before = self._word(at), self._before(at)
        is_proper = first_tag in _PROPER_TAGS or first in ("国家", "全国", "中央")
        is_proper = is_proper and first not in listed("not_names")
        # A firm may be called by any word, but only where a name is expected.
        is_expected = before.endswith(("在", "于")) or self._follows(at, "before_employers")
        may_start = len(first) > 1 and (
            first[0] in "东南西北" or (is_expected and first_tag != "r")
        )
        if not is_proper and (_COUNTED.search(before) or (first_tag == "vn" and not may_start)):
            return 0
        for span, word, tag in self._spans(at):
            if _has_suffix(span, word, tag):
                end = at + len(span)
                while (more := self._word(end)[0]) in listed("suffixes") and end - at < 20:
                    end += len(more)
                return end if _is_particular(span, is_proper) else 0
            is_piece = tag in _NOUN_TAGS or word[0] == "第" or word in listed("generic")
            is_piece = is_piece or (span == first and may_start and tag[0] in "vsfz")
            is_piece = is_piece or (span != first and tag == "l")  # a set phrase: 生态环境
            if not is_piece or not word.isalnum() or word in listed("titles"):
                break
        return at + len(first) if first_tag == "nt" and is_proper and len(first) > 2 else 0

    def _brand(self, at: int) -> int:
        word, tag = self._word(at)
        trade = self._word(at + len(word))[0]
        if trade not in listed("trades") or not _may_be_name(word) or word in listed("places"):
            return 0
        is_brand = tag in ("nr", "nrt", "nz") or (tag in _NOUN_TAGS and _is_rare(word))
        return at + len(word + trade) if is_brand else 0

    def _place(self, at: int, *, is_person: bool) -> int:
        word, tag = self._word(at)
        if not _may_be_name(word):
            return 0
        end = at + len(word)
        if tag in _PROPER_TAGS and (suffix := self._word(end)[0]) in listed("place_suffixes"):
            return end + len(suffix)
        stem = word.removesuffix(ending(word, "place_suffixes"))
        if word in listed("places") or stem in listed("places"):
            return end
        is_expected = self._follows(at, "before_places") or self._follows(at, "places")
        if tag == "ns":
            return end if is_expected or (len(word) > 2 and not is_person) else 0
        return end if is_expected and tag in _PROPER_TAGS and 1 < len(stem) < len(word) else 0

    def _chinese_person(self, at: int) -> int:
        text = self._text
        if text[at] in "小老" and text[at + 1 : at + 2] in listed("sure_surnames"):
            return at + 2 if at + 2 in self._words or at + 2 == len(text) else 0
        surname = next((s for s in (text[at : at + 2], text[at]) if _is_surname(s)), "")
        if not surname:
            return 0
        if title := self._title_after(at + len(surname)):
            is_preposition = surname in listed("after_names")
            return 0 if is_preposition else at + len(surname) + title
        end = 0
        for span, word, tag in self._spans(at):
            given = span[len(surname) :]
            if len(given) > 2 or not word.isalpha() or word.isascii() or word in listed("titles"):
                break
            if given and word in listed("after_names"):
                break
            if given and self._is_person(at, span, word, tag):
                end = at + len(span)
        return end

    def _is_person(self, at: int, span: str, word: str, tag: str) -> bool:
        """`span` is a surname and one or two characters, and `word` is its last piece."""
        if not _may_be_name(span) or word in listed("places") or word in listed("generic"):
            return False
        before = self._before(at)
        is_introduced = before.endswith(("叫", "名字是")) or bool(ending(before, "titles"))
        is_titled = is_introduced or bool(self._title_after(at + len(span)))
        is_sure = span[0] in listed("sure_surnames") or span[:2] in listed("sure_surnames")
        is_named = tag.startswith("nr")
        if span == word:
            if is_named:
                return is_sure or is_titled or len(span) > 2 or _is_rare(span)
            if is_titled:
                is_verb = span[0] in listed("after_names")
                return not is_verb and (tag in ("ns", "nz", "d", "a", "x") or _is_rare(span))
            return is_sure and _is_rare(span)
        first, first_tag = self._word(at)
        if len(first) > 1 and not _is_surname(first):
            # Half of a given name was cut off, as in 唐国+栋.
            is_half = first_tag in _PROPER_TAGS and (is_sure or is_titled or _is_rare(first))
            return is_half and tag in (*_PROPER_TAGS, "ng", "vg", "ag", "zg", "x")
        if first_tag in ("p", "d", "m", "q", "a", "v") and not is_sure:
            return is_titled and is_named
        return is_named or is_sure or ((is_titled or first_tag == "nr") and tag in _NOUN_TAGS)

    def _foreign_person(self, at: int) -> int:
        word, tag = self._word(at)
        end = at + len(word)
        if not _is_foreign(word):
            return 0
        for span, piece, _ in self._spans(at):
            if _is_foreign(piece):
                end = at + len(span)
            elif piece not in _MIDDLE_DOTS:
                break
        has_dot = any(dot in self._text[at:end] for dot in _MIDDLE_DOTS)
        is_name = has_dot or (tag in ("nr", "nrt") and _may_be_name(word))
        return end if is_name else 0

    def _by_context(self, at: int) -> tuple[str | None, int]:
        """A Latin word or a brand has no surname or suffix, so only its neighbours can tell."""
        latin = _LATIN_NAME.match(self._text, at, at + _LONGEST_NAME)
        word, tag = (latin[0], "nz") if latin else self._word(at)
        if tag not in _PROPER_TAGS or tag == "eng" or not _may_be_name(word):
            return None, at + 1
        end = at + len(word)
        after = self._text[end : end + 10].lstrip()
        if latin and (self._follows(at, "titles") or self._title_after(end)):
            return "Person", end
        is_workplace = re.match(any_of("after_employers"), after) and "在" in self._before(at)[-2:]
        if is_workplace or self._follows(at, "before_employers"):
            return "Organization", end
        if word.istitle() and re.match(any_of("after_people"), after):
            return "Person", end
        return None, at + 1


def _may_be_name(word: str) -> bool:
    is_common = any(word in listed(key) for key in ("not_names", "generic", "titles"))
    return 1 < len(word) <= _LONGEST_NAME and not is_common


def _is_surname(text: str) -> bool:
    return text in listed("sure_surnames") or text in listed("other_surnames")


def _is_foreign(word: str) -> bool:
    return all(character in _lists()["foreign"] for character in word)


def _has_suffix(span: str, word: str, tag: str) -> bool:
    """One character is weak evidence: 教育局 has a suffix, and 结局 and 总部 have none."""
    suffix = ending(span, "suffixes")
    if len(suffix) != 1:
        return bool(suffix)
    if suffix in "部厅" and tag != "nt":
        return word in listed("organizations") or (suffix == "厅" and "省" in span)
    return word == suffix or (len(word) > 2 and tag in _NOUN_TAGS)


def _is_particular(span: str, is_proper: bool) -> bool:
    """星辰公司 and 教育局 are, and 科技公司 is not."""
    suffix = ending(span, "suffixes")
    stem = span.removesuffix(suffix)
    if not _may_be_name(span) or not stem:
        return False
    if suffix == "局":
        return True
    if not is_proper and (len(stem) < 2 or suffix in listed("weak_suffixes")):
        return False
    return bool(re.sub(any_of("generic"), "", stem))
