"""One group that is spelled in several ways becomes one, under its commonest spelling.

The evidence is words of four letters or more that differ only as lower, upper or title case, or by
a final stop. Shorter words count too if they are everyday ones, such as yes and no. Codes in which
the case has a meaning, such as Aa or AaBb, are left alone.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

_FEWEST_LETTERS = 4
_EVERYDAY = {"yes", "no", "oui", "non", "ja", "si", "low", "mid", "old", "new", "men", "man", "red"}
_EVERYDAY |= {"on", "off", "hot", "dry", "wet", "day", "bad", "boy", "wt", "ko", "ctl", "qc"}
_ALLELES = re.compile(r"(?:([a-z])\1[ /_-]?)+")


def _stem(group: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", group).removesuffix(".").split())


def _is_plainly_cased(stem: str) -> bool:
    words = re.findall(r"[^\W\d_]+", stem)
    return all(word in (word.lower(), word.upper(), word.title()) for word in words)


def alike(groups: Iterable[str]) -> dict[str, list[str]]:
    """The groups that differ only in spelling, by what they have in common."""
    by_stem = defaultdict(list)
    for group in groups:
        by_stem[_stem(group).casefold()].append(group)
    return {
        stem: twins
        for stem, twins in by_stem.items()
        if len(twins) > 1 and not _ALLELES.fullmatch(stem)
    }


def found(cells: Iterable[str | None], counts: Iterable[int]) -> dict[str, str]:
    """Each spelling that gives way to another, from a label's cells and their counts of rows."""
    groups, merged = Counter[str](), dict[str, str]()
    for cell, count in zip(cells, counts, strict=True):
        if cell is not None:
            groups[cell] += count
    for stem, twins in alike(groups).items():
        is_a_word = sum(map(str.isalpha, stem)) >= _FEWEST_LETTERS or stem in _EVERYDAY
        if is_a_word and all(_is_plainly_cased(_stem(twin)) for twin in twins):
            kept = min(twins, key=lambda twin: (-groups[twin], len(twin), not twin.istitle(), twin))
            merged |= {twin: kept for twin in twins if twin != kept}
    return dict(sorted(merged.items()))
