"""The settings as people read them: `config.yaml` and the table in the docs."""

import json
from collections.abc import Iterator
from dataclasses import fields

from pcaflow.settings.declared import Settings

_HEADING = """\
# Point `input` at your table. Every other line shows a default: to change one, remove its `#`.
# "found" is worked out from the table. The details are in docs/settings.md.
"""


def _described() -> Iterator[tuple[str, str, str]]:
    for setting in fields(Settings):
        written = json.dumps(setting.default).replace('"', "")
        default = setting.metadata["shown"] or ("none" if written in ("null", "[]") else written)
        yield setting.name, default, setting.metadata["meaning"]


def config_file() -> str:
    lines = (
        f"{'' if key == 'input' else '# '}{key}: {default}".ljust(30) + f" # {meaning}\n"
        for key, default, meaning in _described()
    )
    return _HEADING + "".join(lines)


def markdown_table() -> str:
    rows = (f"| `{key}` | `{default}` | {meaning} |\n" for key, default, meaning in _described())
    return "| setting | default | meaning |\n|---|---|---|\n" + "".join(rows)
