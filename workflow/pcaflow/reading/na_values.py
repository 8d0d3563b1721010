"""The setting `na_values`, column by column."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from pcaflow.reading.names import Matcher
from pcaflow.settings.checks import Spellings

_NUMBER = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?")
# A whole number below this could have been typed, so it is no trace of single precision.
_LONGEST_TYPED = 1e15
# A number with more digits, its exponent included, means just itself.
_DIGITS_OF_A_FLOAT32 = 12


class NaValues:
    """The spellings that the setting gives to each of some named columns."""

    def __init__(
        self,
        setting: Spellings | None = None,
        names: Sequence[str] = (),
        labels: Iterable[str] = (),
    ) -> None:
        """`labels` are columns that are read as numbers, to become labels."""
        self.setting, self.names = setting, names
        self._of_all = None if isinstance(setting, Mapping) else setting
        self._by_name: dict[str, tuple[str, ...]] = {}
        if isinstance(setting, Mapping):
            match = Matcher(names, "")
            for key, words in setting.items():
                for name in {names[j] for j in match.find(key)}:
                    self._by_name[name] = (*self._by_name.get(name, ()), *words)
            # Lists add up, but an empty one under a column's own name exempts it from the rest.
            exempt = (key for key, words in setting.items() if not words)
            self._by_name |= {names[j]: () for key in exempt for j in match.exact(key)}
        elif setting:
            self._by_name = {name: self.of_label(name) or () for name in labels}

    def of(self, name: str) -> tuple[str, ...]:
        """What means missing in a column of numbers, beside the usual spellings."""
        return self._by_name.get(name, self._of_all) or ()

    def at(self, position: int) -> tuple[str, ...]:
        return self.of(self.names[position]) if self._by_name else self._of_all or ()

    def is_declared_empty(self, name: str) -> bool:
        """Whether the column's list is `[]`, which says that what looks like a code is data."""
        return self._by_name.get(name, self._of_all) == ()

    def of_label(self, name: str) -> tuple[str, ...] | None:
        """What means missing in a label, in place of the usual spellings. None leaves those."""
        if name in self._by_name:
            words = self._by_name[name]
            # A typed table may hold the group 9 as 9.0.
            return (*words, *(f"{word}.0" for word in words if word.lstrip("-").isdigit()))
        if not self._of_all:
            return self._of_all
        # Region 9 is a region, even where 9 is the code for no answer.
        return tuple(word for word in self._of_all if not _NUMBER.fullmatch(word)) or None


def every_spelling(setting: Spellings | None) -> tuple[str, ...]:
    """Those of any column: enough to find a table's layout, before its columns have names."""
    lists = setting.values() if isinstance(setting, Mapping) else [setting or ()]
    return tuple(word for words in lists for word in words)


def check_named_columns(setting: Spellings | None, names: Sequence[str], file: str) -> None:
    if isinstance(setting, Mapping):
        Matcher(names, file).all_of("na_values", list(setting))


def codes(spellings: Iterable[str]) -> list[float]:
    """The numbers among the spellings, also as Float32 holds them: -999.9 as -999.900024."""
    found = []
    for word in spellings:
        with suppress(ValueError), np.errstate(over="ignore"):
            code = float(word.replace(",", "."))
            single = float(np.float32(code))
            could_be_data = single.is_integer() and abs(single) < _LONGEST_TYPED
            is_exact = sum(map(str.isdigit, word)) > _DIGITS_OF_A_FLOAT32
            found += [code] if could_be_data or is_exact or math.isinf(single) else [code, single]
    return found
