"""What the axes show, in sentences that say no more than the numbers do."""

from collections.abc import Iterator

import numpy as np

from pcaflow import files
from pcaflow.reports import filled
from pcaflow.results import Results
from pcaflow.words import Escaped, Words

# A variable describes an axis, or goes with another variable, from this correlation up.
_CLEAR = 0.5
_DESCRIBED_AXES, _NAMES = 5, 4
_DOMINANT = 0.8


def has_structure(results: Results) -> bool:
    return bool(results.fact(files.EIGENPAIRS, "structure", True)) or len(results.variables) == 1


def plane(results: Results, words: Words) -> Escaped:
    first, second = results.percent_of(1), results.percent_of(2)
    if not second:
        return words("line_keeps")
    return words(
        "plane_keeps",
        percent=words.percent(first + second, 2),
        first=words.percent(first, 2),
        second=words.percent(second, 2),
    )


def kept(results: Results, words: Words) -> Iterator[Escaped]:
    axes, rule = len(results.percent), results.settings.components
    if results.kept == axes:
        yield words("kept_all", count=axes)
    else:
        yield words(
            "kept",
            count=results.kept,
            axes=axes,
            percent=words.percent(results.percent[: results.kept].sum(), 2),
        )
    if results.fact(files.LOADINGS, "none_passed"):
        yield words("none_passed", rule=rule)


def _named(results: Results, words: Words, variable: int) -> Escaped:
    return filled.marked(results, words, results.variables[variable])


def _describe(results: Results, words: Words, axis: int) -> Escaped:
    r = results.axis_correlations[axis]
    order = np.argsort(
        -np.abs(r * results.spreads / results.spreads.max()).round(12), kind="stable"
    )
    high, low = (
        words.names([_named(results, words, j) for j in found[:_NAMES]], _NAMES, len(found))
        for found in (order[r[order] >= _CLEAR], order[r[order] <= -_CLEAR])
    )
    if high and low:
        key = "axis_opposes"
    elif high or low:
        key = "axis_rises" if high else "axis_falls"
    else:
        key = "axis_diffuse"
    return words(
        key,
        axis=words.axis(axis),
        percent=words.percent(results.percent_of(axis)),
        high=high,
        low=low,
    )


def meanings(results: Results, words: Words, most: int = _DESCRIBED_AXES) -> Iterator[Escaped]:
    """The plane's axes, and further ones that hold more than the average axis."""
    if not has_structure(results):
        yield words("no_structure", rows=words("rows", count=results.n))
        return
    for axis in results.axis_correlations:
        above_average = axis <= most and results.percent_of(axis) > 100 / len(results.percent)
        if results.percent_of(axis) and (axis in (1, 2, *results.settings.axes) or above_average):
            yield _describe(results, words, axis)


def pairs(results: Results, words: Words) -> Iterator[Escaped]:
    if not has_structure(results):
        return
    r, found = np.triu(results.correlations, 1), False
    for key, sign in (("together", 1), ("opposed", -1)):
        first, second = np.unravel_index((sign * r).argmax(), r.shape)
        if sign * r[first, second] >= _CLEAR:
            found = True
            yield words(
                key,
                first=_named(results, words, int(first)),
                second=_named(results, words, int(second)),
                r=words.number(r[first, second]),
            )
    if found and len(r) < len(results.variables):
        yield words("among_first", count=len(r))


def cautions(results: Results, words: Words) -> Iterator[Escaped]:
    yield from filled.caution(results, words, _CLEAR)
    shown = max(*results.settings.axes, min(results.kept, _DESCRIBED_AXES))
    for axis in results.fact(files.EIGENPAIRS, "tied_axes", []):
        if axis <= shown:
            yield words("tied", first=words.axis(axis), second=words.axis(axis + 1))
    if names := results.fact(files.EIGENPAIRS, "below_rounding", []):
        yield words("below_rounding", names=words.names(names, 50))
    shares = np.square(results.spreads / results.spreads.max())
    if len(shares) > 1 and 1 / shares.sum() >= _DOMINANT:
        yield words(
            "dominant",
            name=results.variables[int(shares.argmax())],
            percent=words.percent(100 / shares.sum()),
        )


def distinctness(results: Results, words: Words) -> Iterator[Escaped]:
    """Whether the axes that are shown can be told from their neighbours."""
    if not has_structure(results) or not results.percent_of(2):
        return
    found = results.fact(files.EIGENPAIRS, "close_axes", [])
    near = {axis - step for axis in (1, 2, *results.settings.axes) for step in (0, 1)}
    if close := [
        axis
        for axis in found
        if axis in near and axis not in results.fact(files.EIGENPAIRS, "tied_axes", [])
    ]:
        named = [
            words("pair", first=words.axis(axis), second=words.axis(axis + 1)) for axis in close
        ]
        yield words("close", pairs=words.names(named))
    elif not {1, 2} & set(found):
        yield words("distinct")
