"""Settings as the user typed them. YAML reads the id 010 as 8, 1.10 as 1.1 and `no` as false."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from pcaflow.flow.snakemake_run import SnakemakeRun


def as_typed(config: Mapping[str, Any], run: SnakemakeRun) -> dict[str, Any]:
    """Replace each value by its text, from the file or `--config` argument that gave it."""
    typed = dict(config)
    for file in run.config_files:
        text = Path(file).read_text(encoding="utf-8")
        with suppress(yaml.YAMLError):  # JSON with tabs, which has no such traps
            parsed, words = yaml.safe_load(text) or {}, yaml.load(text, yaml.BaseLoader)
            typed |= {
                key: words[key] for key in config if key in parsed and parsed[key] == config[key]
            }
    for argument in run.config_arguments:
        key, _, word = argument.partition("=")
        # A module's value may have the name of one of its host's, and must then stay its own.
        if isinstance(config.get(key), int | float) and config[key] == run.given_config.get(key):
            typed[key] = word
    return typed
