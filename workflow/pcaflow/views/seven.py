"""The seven figures of the method."""

from collections.abc import Iterator

import numpy as np

from pcaflow.artifacts import ARTIFACTS, FIGURES
from pcaflow.figures.data import MOST_ARROWS, Arrows, Cells, Heading
from pcaflow.figures.drawing import Drawing, drawing
from pcaflow.reading.names import positions_along_axis
from pcaflow.results import read_vector
from pcaflow.store import matrices
from pcaflow.views import cloud
from pcaflow.views.colour import Colour, chosen_colour
from pcaflow.views.run import Run
from pcaflow.words import Words
from pcaflow.words.shorten import shortened

_MOST_POINTS = 20_000
_HEAT_MAP = (200, 100)
_MOST_CURVES, _POINTS_ON_A_CURVE = 100, 2000
_ALL_NAMED, _MOST_NAMED = 32, 20


def plane_titles(run: Run, words: Words) -> tuple[str, str]:
    first, second = run.settings.axes
    return run.axis_title(first, words), run.axis_title(second, words)


def formula(run: Run, words: Words, name: str) -> str:
    """A step's formula as the settings make it."""
    settings = run.settings
    if name == "standardized" and settings.scale is not True:
        return "Y = Xc / √σ" if settings.scale else "Y = Xc"
    if name == "normalized":
        return f"Z = Y / √d = Y / √{words.number(run.n - settings.ddof, 0)}"
    if name == "scores":
        return (
            f"{words('p_scores').lower()} = "
            f"{'Y' if settings.scores_from == 'standardized' else 'Z'}·V"
        )
    if name == "loadings":
        return f"{words('f_loadings').lower()} = V·√λ"
    if name == "correlation" and "weights" not in run:
        return "R = ZᵀZ"
    return ARTIFACTS[name].formula.replace("mean", words("p_mean"))


def step_title(run: Run, words: Words, name: str) -> str:
    return words(f"f_{name}_{run.settings.scale}" if name == "standardized" else f"f_{name}")


def _projection(run: Run, words: Words, colour: Colour | None) -> Drawing:
    note, titles = words(f"f_scale_{run.settings.scores_from}"), plane_titles(run, words)
    if run.rows <= _MOST_POINTS:
        points = cloud.points(run, np.arange(run.rows), colour)
        heading = Heading(words("f_individuals"), note)
        return drawing(
            "plane.individuals", heading, words, titles, points, run.ledger["id"] is not None
        )
    extra = cloud.points(run, run.supplementary_rows, None) if len(run.supplementary_rows) else None
    heading = Heading(
        words("f_individuals"), f"{words('f_density', rows=words('rows', count=run.rows))} {note}"
    )
    return drawing("plane.density", heading, words, titles, cloud.density(run, colour), extra)


def part_shown(run: Run, words: Words, rows: int, variables: int) -> str:
    p = len(run.variables)
    return words(
        "f_whole",
        rows=words("rows", count=rows)
        if rows == run.rows
        else words("f_first_rows", count=rows, total=run.rows),
        variables=words("variables", count=p)
        if variables == p
        else words("f_first_variables", count=variables, total=p),
    )


def _matrix(run: Run, words: Words, name: str, colour: Colour | None) -> Drawing:
    names, raw = run.variables, name in ("data", "prepared")
    title = step_title(run, words, name) + ("" if raw else f"   {formula(run, words, name)}")
    if positions := positions_along_axis(names):
        step = -(-len(names) // _POINTS_ON_A_CURVE)
        values = matrices.corner(run[name], _MOST_CURVES, range(0, len(names), step)).values
        note = f"{part_shown(run, words, len(values), len(names))} {words('f_curves')}"
        colouring = colour.of_rows(run, np.arange(len(values))) if colour else None
        symbol = "X" if raw else formula(run, words, name).partition(" ")[0]
        return drawing(
            "cells.curves",
            Heading(title, note),
            words,
            positions[::step],
            values,
            colouring,
            symbol,
        )
    ids, values = matrices.corner(run[name], _HEAT_MAP[0], range(min(len(names), _HEAT_MAP[1])))
    italic = np.isin(np.arange(len(ids)), run.supplementary_rows)
    note = part_shown(run, words, *values.shape) + f" {words('f_supplementary_rows')}" * bool(
        italic.any()
    )
    footer = None
    if raw or name == "centered":
        label, statistic = (words("p_mean"), "means") if raw else ("σ", "deviations")
        footer = label, read_vector(run[statistic])[1][: values.shape[1]]
    cells = Cells(
        values, shortened(ids.to_list()), run.short_names[: values.shape[1]], italic, footer
    )
    return drawing("cells.matrix", Heading(title, note), words, cells, not raw)


def _correlation(run: Run, words: Words) -> Drawing:
    r, p = run.correlations, len(run.variables)
    names = run.short_names[: len(r)]
    note = (
        words("f_correlation_part", count=len(r), total=p)
        if len(r) < p
        else words("variables", count=p) + "."
    )
    return drawing(
        "cells.correlations", Heading(words("f_correlation"), note), words, Cells(r, names, names)
    )


def by_contribution(run: Run) -> list[int]:
    """The active variables, those that contribute most to the plane first."""
    p = len(run.variables)
    lengths = np.hypot(*run.plane_variables[1][:p].T) * run.variable_spreads
    return (
        list(np.argsort(-(lengths / lengths.max()).round(12), kind="stable").tolist())
        if lengths.any()
        else list(range(p))
    )


def _circle(run: Run, words: Words) -> Drawing:
    names, tips, p = run.short_names, run.plane_variables[1], len(run.variables)
    extra = list(range(p, len(names)))
    named = by_contribution(run)[: p if p <= _ALL_NAMED else _MOST_NAMED]
    note = [words("f_circle_note")]
    if len(named) < p:
        note += [words("f_circle_named", count=len(named), total=p)] + [words("f_circle_dots")] * (
            len(names) > MOST_ARROWS
        )
    arrows = Arrows(
        np.nan_to_num(tips), {j: names[j] for j in named + extra[:_MOST_NAMED]}, set(extra)
    )
    return drawing(
        "circle.circle",
        Heading(words("f_circle"), " ".join(note)),
        words,
        plane_titles(run, words),
        arrows,
    )


def _in_order(run: Run, words: Words) -> Iterator[Drawing]:
    colour = chosen_colour(run, words)
    yield _projection(run, words, colour)
    for name in (run.analysed, "centered", "standardized", "normalized"):
        yield _matrix(run, words, name, colour)
    yield _correlation(run, words)
    yield _circle(run, words)


def seven(run: Run) -> Iterator[tuple[str, Drawing]]:
    return zip(FIGURES, _in_order(run, Words(run.settings.language)), strict=True)
