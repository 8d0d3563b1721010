"""`pcaflow run` and `pcaflow repeat`: the bundled workflow, from any folder."""

import json
import signal
import tempfile
from pathlib import Path
from typing import Any

import yaml

from pcaflow.errors import InputError, nearest, one_line, quoted
from pcaflow.flow.versions import WORKFLOW, versions
from pcaflow.provenance import find_input, read_provenance
from pcaflow.terminal import say


def _loaded(text: str, source: str) -> Any:
    try:
        return yaml.load(text, yaml.BaseLoader)  # every value as it was typed
    except yaml.YAMLError as fault:
        raise InputError(f"{source} is not valid YAML: {one_line(str(fault))}") from None


def _from_file(name: str) -> dict[str, Any]:
    recipes = {path.stem: path for path in (WORKFLOW / "data" / "recipes").glob("*.yaml")}
    path = Path(name)
    if not path.is_file() and path.parent in (Path(), Path("data/recipes")):
        path = recipes.get(path.stem, path)
    if not path.is_file():
        raise InputError(
            f"There is no settings file or recipe {quoted(name)}. {nearest(name, recipes)}"
        )
    settings = _loaded(path.read_text(encoding="utf-8-sig", errors="replace"), name) or {}
    if not isinstance(settings, dict):
        raise InputError(f"{name} must hold lines of the form `key: value`.")
    return settings


def _start(settings: dict[str, Any], cores: int | None, target: str | None = None) -> None:
    from snakemake.cli import main

    from pcaflow.flow.engine import hide_routine_messages

    hide_routine_messages()
    # Stopping dead is safe: files appear whole or not at all, and no lock outlives the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # In a file, settings reach Snakemake whole. Its --config would reinterpret them.
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "settings.json")
        path.write_text(
            json.dumps(settings, ensure_ascii=False), encoding="utf-8", errors="replace"
        )
        main(
            [
                *([target] if target else []),
                *("--snakefile", str(WORKFLOW / "Snakefile"), "--configfile", str(path)),
                *("--workflow-profile", "none", "--scheduler", "greedy", "--rerun-incomplete"),
                # Our own lock on the results folder ends with the process, and needs no --unlock.
                *("--nolock", "--cores", str(cores or "all")),
            ]
        )


def run(
    tables: list[str],
    output: str | None,
    cores: int | None,
    configfile: str | None,
    config: list[str],
    target: str | None,
) -> None:
    settings = _from_file(configfile) if configfile else {}
    for entry in config:
        key, equals, value = entry.partition("=")
        if not equals:
            raise InputError(
                f"--config takes KEY=VALUE, not {quoted(entry)}. Put the table before --config."
            )
        settings[key] = (
            _loaded(value, f"The value of {quoted(key)}") if value[:1] in ("[", "{") else value
        )
    if tables:
        settings["input"] = tables
    if output is not None:
        settings["output"] = output
    if not {"input", "analyses"} & settings.keys():
        raise InputError("Name a table: pcaflow run TABLE.")
    _start(settings, cores, target)


def repeat(folder: Path, output: str, cores: int | None, inputs: Path | None) -> None:
    record = read_provenance(folder)

    def found(file: str) -> str:
        path, same = find_input(record, file, folder, inputs)
        if not same:
            state = "has changed since the run" if path else "is not at hand"
            raise InputError(
                f"The input {file} {state}. Give the folder that holds the original with --inputs."
            )
        return str(path)

    settings = record["settings"] | {
        "output": output,
        "input": list(map(found, record["settings"]["input"])),
    }
    settings |= {key: found(settings[key]) for key in ("sample_sheet", "new_rows") if settings[key]}
    for name, version in record["versions"].items():
        if versions().get(name) != version:
            say(
                f"The run used {name} {version}, and this is {versions().get(name)}: "
                "last digits may differ."
            )
    _start(settings, cores or record["machine"]["cores"])
