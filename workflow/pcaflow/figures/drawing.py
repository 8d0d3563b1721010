"""A figure that is yet to be drawn."""

from typing import Any, NamedTuple


class Drawing(NamedTuple):
    function: str  # in this package, such as "cells.matrix"
    arguments: tuple[Any, ...]


def drawing(function: str, *arguments: Any) -> Drawing:
    return Drawing(function, arguments)
