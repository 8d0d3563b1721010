"""What the axes show, in sentences that say no more than the numbers do."""

from collections.abc import Iterator

import numpy as np

from pcaflow.store import tables
from pcaflow.views.run import Run
from pcaflow.words import Said, Words

# A variable describes an axis, or goes with another variable, from this correlation up.
_CLEAR = 0.5
_DESCRIBED_AXES, _NAMES = 5, 4
_DOMINANT = 0.8


def has_structure(run: Run) -> bool:
    return bool(tables.fact(run["eigenpairs"], "structure", True)) or len(run.variables) == 1


def plane(run: Run, words: Words) -> Said:
    first, second = run.percent_of(1), run.percent_of(2)
    if not second:
        return words("line_keeps")
    return words(
        "plane_keeps",
        percent=words.percent(first + second, 2),
        first=words.percent(first, 2),
        second=words.percent(second, 2),
    )


def kept(run: Run, words: Words) -> Iterator[Said]:
    axes, rule = len(run.percent), run.settings.components
    if run.kept == axes:
        yield words("kept_all", count=axes)
    else:
        yield words(
            "kept",
            count=run.kept,
            axes=axes,
            percent=words.percent(run.percent[: run.kept].sum(), 2),
        )
    if tables.fact(run["loadings"], "none_passed"):
        yield words("none_passed", rule=rule)


def _describe(run: Run, words: Words, axis: int) -> Said:
    r = run.axis_correlations[axis]
    order = np.argsort(
        -np.abs(r * run.variable_spreads / run.variable_spreads.max()).round(12), kind="stable"
    )
    high, low = (
        words.names([run.variables[j] for j in found[:_NAMES]], _NAMES, len(found))
        for found in (order[r[order] >= _CLEAR], order[r[order] <= -_CLEAR])
    )
    key = (
        "axis_opposes"
        if high and low
        else "axis_rises"
        if high
        else "axis_falls"
        if low
        else "axis_diffuse"
    )
    return words(
        key, axis=words.axis(axis), percent=words.percent(run.percent_of(axis)), high=high, low=low
    )


def meanings(run: Run, words: Words, most: int = _DESCRIBED_AXES) -> Iterator[Said]:
    """The plane's axes, and further ones that hold more than the average axis."""
    if not has_structure(run):
        yield words("no_structure", rows=words("rows", count=run.n))
        return
    for axis in run.axis_correlations:
        above_average = axis <= most and run.percent_of(axis) > 100 / len(run.percent)
        if run.percent_of(axis) and (axis in (1, 2, *run.settings.axes) or above_average):
            yield _describe(run, words, axis)


def pairs(run: Run, words: Words) -> Iterator[Said]:
    if not has_structure(run):
        return
    r, said = np.triu(run.correlations, 1), False
    for key, sign in (("together", 1), ("opposed", -1)):
        first, second = np.unravel_index((sign * r).argmax(), r.shape)
        if sign * r[first, second] >= _CLEAR:
            said = True
            yield words(
                key,
                first=words.text(run.variables[first]),
                second=words.text(run.variables[second]),
                r=words.number(r[first, second]),
            )
    if said and len(r) < len(run.variables):
        yield words("among_first", count=len(r))


def cautions(run: Run, words: Words) -> Iterator[Said]:
    shown = max(*run.settings.axes, min(run.kept, _DESCRIBED_AXES))
    for axis in run.fit_fact("tied_axes"):
        if axis <= shown:
            yield words("tied", first=words.axis(axis), second=words.axis(axis + 1))
    if names := run.fit_fact("below_rounding"):
        yield words("below_rounding", names=words.names(names, 50))
    shares = np.square(run.variable_spreads / run.variable_spreads.max())
    if len(shares) > 1 and 1 / shares.sum() >= _DOMINANT:
        yield words(
            "dominant",
            name=run.variables[int(shares.argmax())],
            percent=words.percent(100 / shares.sum()),
        )


def distinctness(run: Run, words: Words) -> Iterator[Said]:
    """Whether the axes that are shown can be told from their neighbours."""
    if not has_structure(run) or not run.percent_of(2):
        return
    found = run.fit_fact("close_axes")
    near = {axis - step for axis in (1, 2, *run.settings.axes) for step in (0, 1)}
    if close := [axis for axis in found if axis in near and axis not in run.fit_fact("tied_axes")]:
        named = [
            words("pair", first=words.axis(axis), second=words.axis(axis + 1)) for axis in close
        ]
        yield words("close", pairs=words.names(named))
    elif not {1, 2} & set(found):
        yield words("distinct")
