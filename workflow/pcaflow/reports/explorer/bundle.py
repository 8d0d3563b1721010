"""The scripts and the style, as text for a page that is one file."""

import re
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

from markupsafe import Markup

from pcaflow.reports.rendering import TEMPLATES

_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def script() -> Markup:
    """The modules, each after those that it imports. Joined, they share one scope."""
    paths = sorted((TEMPLATES / "scripts").glob("*.js"))
    sources = {path.name: path.read_text(encoding="utf-8") for path in paths}
    order = TopologicalSorter({name: _IMPORT.findall(text) for name, text in sources.items()})
    joined = "\n".join(sources[name] for name in order.static_order())
    return Markup(_EXPORT.sub("", _IMPORT.sub("", joined)))


def style() -> Markup:
    return Markup((TEMPLATES / "explorer.css").read_text(encoding="utf-8"))


def plotly() -> Markup:
    # Found without importing plotly, which takes longer than making this page.
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    path = Path(spec.origin).parent / "package_data" / "plotly.min.js"
    return Markup(path.read_text(encoding="utf-8"))
