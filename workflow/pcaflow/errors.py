"""The one exception that a user can fix, and help with wording it."""

import difflib
import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class InputError(ValueError):
    """A fault in a table, a setting or a folder. Shown as one message, without a traceback."""


def one_line(text: str, longest: int | None = None) -> str:
    """Make a user's text safe to print: no control characters, cut to `longest`."""
    text = _CONTROL.sub(" ", text)
    return text if longest is None or len(text) <= longest else text[: longest - 1] + "…"


def quoted(value: object) -> str:
    return f"'{one_line(str(value), 80)}'"


def listed(values: Iterable[object], most: int = 8) -> str:
    values = list(values)
    shown = ", ".join(quoted(value) for value in values[:most])
    return shown + (f" and {len(values) - most:,} more" if len(values) > most else "")


def suggestion(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the closest known word, or no text when none is close."""
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(word).lower(), by_lower, n=1, cutoff=0.5)
    return f"Did you mean {quoted(by_lower[close[0]])}?" if close else ""


def nearest(word: object, known: Iterable[str]) -> str:
    """The same, or a sentence that lists the choices when none is close."""
    choices = list(dict.fromkeys(known))
    if not choices:
        return "There is none."
    return suggestion(word, choices) or f"Choose from {listed(choices, 12)}."


def together(causes: Sequence[str]) -> InputError:
    """One message for every cause that is known, so that one more run is enough."""
    if len(causes) == 1:
        return InputError(causes[0])
    numbered = " ".join(f"({number}) {cause}" for number, cause in enumerate(causes, 1))
    return InputError(f"There are {len(causes)} things to settle. {numbered}")
