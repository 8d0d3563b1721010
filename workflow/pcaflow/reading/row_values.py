"""What an entry of `keep_rows`, `exclude_rows` or `supplementary_rows` stands for."""

import re
import unicodedata
from typing import NamedTuple

from pcaflow.ledger import Criterion
from pcaflow.settings import Settings
from pcaflow.settings.declared import CHOICES

_NUMBER = r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?"
_DATE = r"[0-9]{4}-[0-9]{2}(?:-[0-9]{2})?"


class Span(NamedTuple):
    """A range with its ends as typed. An end that is left open is empty."""

    low: str
    high: str
    of_dates: bool


def as_number(entry: str) -> float | None:
    return float(entry.replace(",", ".")) if re.fullmatch(_NUMBER, entry) else None


def as_span(entry: str) -> Span | None:
    for end in (_NUMBER, _DATE):
        if (match := re.fullmatch(rf"({end})? ?\.\. ?({end})?", entry)) and any(match.groups()):
            ends = list(match.groups(""))
            if all(ends):
                ends.sort(key=lambda one: one if end == _DATE else as_number(one) or 0)
            return Span(ends[0], ends[1], end == _DATE)
    return None


def has_wildcard(entry: str) -> bool:
    return any(mark in entry for mark in "*?[")


def terms(criterion: Criterion, entry: str) -> list[str]:
    """What an entry stands for, beside itself. On the command line, ids may be typed as `a,b`."""
    if entry in criterion.literal:
        return []
    if criterion.column is None and "," in entry:
        return [part.strip() for part in entry.split(",") if part.strip()]
    return [entry]


def criteria(settings: Settings) -> list[Criterion]:
    """One for each list of ids, and for each key of a mapping."""
    found = []
    for setting in CHOICES:
        choice = getattr(settings, setting)
        for column, entries in [(None, choice)] if isinstance(choice, tuple) else choice.items():
            if column is not None:
                entries = [unicodedata.normalize("NFC", entry.strip()) for entry in entries]
            if entries:
                found.append(Criterion(setting, column, list(entries), [], {}))
    return found
