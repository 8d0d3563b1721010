"""The still figures as the page holds them: inlined, each with its numbers."""

import base64
import io
from pathlib import Path
from typing import Any

from PIL import Image

from pcaflow import files
from pcaflow.figures import registry
from pcaflow.figures.painter import paint_all
from pcaflow.figures.view import View
from pcaflow.reports.downloads import download

_LARGEST_PNG, _CSS_PIXELS_PER_DOT = 400_000, 0.58


def _inlined(png: bytes) -> dict[str, Any]:
    image, kind = Image.open(io.BytesIO(png)), "png"
    if len(png) > _LARGEST_PNG:  # a noisy heat map
        kind, smaller = "jpeg", io.BytesIO()
        image.save(smaller, kind, quality=70)
        png = smaller.getvalue()
    address = f"data:image/{kind};base64,{base64.b64encode(png).decode()}"
    return {"address": address, "width": round(image.width * _CSS_PIXELS_PER_DOT)}


def _images(figures: list[Path], view: View) -> dict[str, Any]:
    """Each figure for inlining: the stored PNG, or one drawn now if none was asked for."""
    found = {path.stem: path.read_bytes() for path in figures if path.suffix == ".png"}
    if not found:
        found = {name: one["png"] for name, one in paint_all(view, registry.ALL, ["png"]).items()}
    return {name: _inlined(png) for name, png in found.items()}


def template_values(view: View, figures: list[Path]) -> dict[str, Any]:
    specs = {figure.name: figure.load() for figure in registry.ALL}
    table_of = {
        name: view.results.analysed if spec.table == files.DATA else spec.table
        for name, spec in specs.items()
    }
    placed = [(spec.place, name) for name, spec in specs.items() if spec.place is not None]
    return {
        "images": _images(figures, view),
        "interpretation": [name for _, name in sorted(placed) if specs[name].has_content(view)],
        "tables": {file.name: download(view, file) for file in dict.fromkeys(table_of.values())},
        "table_of": {name: file.name for name, file in table_of.items()},
    }
