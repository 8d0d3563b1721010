"""A remedy as the user would type it."""

import math
import re
from collections.abc import Mapping
from typing import Any

import yaml

from pcaflow.errors import one_line

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")


def _as_typed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_typed(item) for item in value]
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) and len(value) < 12:
        return float(value) if "." in value else int(value)
    return value


def setting(key: str, value: Any) -> str:
    """`key: value` in YAML, so that a name with a comma or a colon can be pasted too."""
    pair = yaml.safe_dump(
        {key: _as_typed(value)},
        default_flow_style=True,
        allow_unicode=True,
        sort_keys=False,
        width=math.inf,
    )
    return f"`{one_line(pair.strip()[1:-1])}`"


def switched_off(judgement: str, as_is: tuple[str, ...]) -> str:
    return setting("as_is", [*as_is, judgement])
