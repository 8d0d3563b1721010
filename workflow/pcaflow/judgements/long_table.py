"""A table with one value in each row stops the run, and is shown the `pivot` that turns it.

The evidence is a single column of measurements, or one named like `value` beside a label named like
`variable`, and labels whose values cross: each individual has each variable at most once.
"""

from collections.abc import Callable, Mapping

import polars as pl

from pcaflow.errors import listed, quoted
from pcaflow.judgements.advice import setting, switched_off
from pcaflow.judgements.evidence import words_of
from pcaflow.settings import Settings

_VALUES = {"value", "values", "val", "valeur", "wert", "result", "concentration", "conc", "reading"}
_VALUES |= {"measurement", "expression", "abundance", "intensity", "count", "score", "response"}
_NAMES = {"variable", "parameter", "indicator", "analyte", "measure", "metric", "key", "item"}
_NAMES |= {"gene", "element", "feature", "trait", "question", "compound", "metabolite", "sensor"}
_NAMES |= {"attribute", "series", "param", "var", "protein", "wavelength", "taxon"}
# The share of the turned table's cells that must be filled.
_LEAST_FILLED = 0.3
# A value may come with its uncertainty and its limits.
_MOST_NUMBERS = 4


def _is_named(name: str, words: set[str]) -> bool:
    return not words.isdisjoint(words_of(name))


def _distinct(labels: Mapping[str, pl.Series], names: list[str]) -> int:
    return pl.DataFrame({str(j): labels[name] for j, name in enumerate(names)}).n_unique()


def _keys(labels: Mapping[str, pl.Series], names: str) -> list[str] | None:
    """The labels that name the individuals, if `names` names the variables."""
    rows, variables = len(labels[names]), labels[names].n_unique()
    # A unit goes with its variable, and not with an individual.
    keys = [key for key in labels if _distinct(labels, [names, key]) > variables]
    if not keys or variables < 2:
        return None
    individuals = _distinct(labels, keys)
    cross = 1 < individuals < rows and rows >= _LEAST_FILLED * individuals * variables
    return keys if cross and _distinct(labels, [names, *keys]) == rows else None


def found(
    measured: list[str],
    label_names: list[str],
    first_labels: Callable[[], Mapping[str, pl.Series]],
    file: str,
    settings: Settings,
) -> str | None:
    if "long_table" in settings.as_is or settings.columns or settings.pivot or len(label_names) < 2:
        return None
    choices = [name for name in label_names if _is_named(name, _NAMES)]
    values = measured
    if len(measured) == 1:
        # Whoever set other numbers aside has chosen to analyse one variable.
        if not (settings.labels or settings.exclude or settings.supplementary_columns):
            choices += [name for name in label_names if words_of(name) == ["name"]]
            choices += label_names[::-1]
    elif len(measured) <= _MOST_NUMBERS:
        values = [name for name in measured if (words_of(name) or [""])[-1] in _VALUES]
    if len(values) != 1 or not choices:
        return None
    # A label that differs in every row, such as a record number, says nothing of the shape.
    labels = {name: cells for name, cells in first_labels().items() if cells.is_duplicated().any()}
    for names in choices:
        if names in labels and (keys := _keys(labels, names)):
            remedy = setting("pivot", {"names": names, "values": values[0]})
            unused = [name for name in label_names if name not in labels]
            if unused := unused + [name for name in measured if name != values[0]]:
                remedy += f" and {setting('exclude', [*settings.exclude, *unused])}"
            return (
                f"{file} looks like a long table: each row holds one {quoted(values[0])}, of the "
                f"variable in {quoted(names)} for the individual in {listed(keys)}. To give each "
                f"variable a column, set {remedy}. To analyse it as it stands, set "
                f"{switched_off('long_table', settings.as_is)}."
            )
    return None
