"""Settings as the user typed them. YAML reads the id 010 as 8, 1.10 as 1.1 and `no` as false."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml


def as_typed(
    config: Mapping[str, Any], files: Iterable[Path | str], arguments: Iterable[str]
) -> dict[str, Any]:
    """Replace each value by its text, from the file or `--config` argument that gave it."""
    typed = dict(config)
    for file in files:
        text = Path(file).read_text(encoding="utf-8")
        with suppress(yaml.YAMLError):  # JSON with tabs, which has no such traps
            parsed, words = yaml.safe_load(text), yaml.load(text, yaml.BaseLoader)
            typed |= {
                key: words[key] for key in config if key in words and parsed.get(key) == config[key]
            }
    for argument in arguments:
        key, _, word = argument.partition("=")
        if isinstance(config.get(key), int | float):
            typed[key] = word
    return typed
