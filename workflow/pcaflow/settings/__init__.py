"""The settings: declared once, then checked and documented from that declaration."""

from pcaflow.settings.declared import Settings, changed
from pcaflow.settings.resolve import resolve

__all__ = ["Settings", "changed", "resolve"]
