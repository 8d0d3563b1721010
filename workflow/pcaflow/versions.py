"""The code and libraries behind a result. When they change, everything is redone."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

import pcaflow

_LIBRARIES = (
    "numpy",
    "polars",
    "scipy",
    "matplotlib",
    "textalloc",
    "fastexcel",
    "plotly",
    "jinja2",
    "pillow",
    "xlsxwriter",
    "snakemake",
)
PACKAGE = Path(pcaflow.__file__).parent
# An installed package carries the workflow inside it. In a checkout it lies two folders up.
WORKFLOW = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parent.parent


@cache
def versions() -> dict[str, str]:
    found = {"pcaflow": pcaflow.__version__, "python": platform.python_version()}
    return found | {name: metadata.version(name) for name in _LIBRARIES}


@cache
def code_hash() -> str:
    digest = hashlib.sha256(repr(versions()).encode())
    kinds = (".py", ".yaml", ".html", ".js", ".css")
    sources = [
        path
        for path in PACKAGE.rglob("*.*")
        if path.suffix in kinds and PACKAGE / "bundle" not in path.parents
    ]
    for path in [
        *sorted(sources),
        WORKFLOW / "Snakefile",
        *sorted((WORKFLOW / "workflow").rglob("*.smk")),
    ]:
        digest.update(path.read_bytes())
    return digest.hexdigest()
