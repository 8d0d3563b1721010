"""Mark the variables that were filled in so much that a finding may come from the filling."""

from collections.abc import Iterator

import numpy as np

from pcaflow.results import Results
from pcaflow.words import Escaped, Words

_MUCH_FILLED = 0.2


def _share(results: Results, name: str) -> float:
    return float(results.preparation.get("filled", {}).get(name, 0) / results.n)


def marked(results: Results, words: Words, name: str) -> Escaped:
    """A variable's name for a finding."""
    if (share := _share(results, name)) < _MUCH_FILLED:
        return words.text(name)
    return words("much_filled", name=words.text(name), percent=words.percent(100 * share, 0))


def caution(results: Results, words: Words, least_correlation: float) -> Iterator[Escaped]:
    """For each of the first axes and those of the plane, its much-filled variables."""
    shares = np.array([_share(results, name) for name in results.variables])
    if shares.max() < _MUCH_FILLED:
        return
    axes = sorted({1, 2, *results.settings.axes})
    r = np.abs(results.first_pairs(axes[-1]).correlations(results.spreads))
    for axis in axes:
        found = np.flatnonzero((shares >= _MUCH_FILLED) & (r[:, axis - 1] >= least_correlation))
        closest_first = found[np.argsort(-r[found, axis - 1].round(12), kind="stable")]
        if names := [marked(results, words, results.variables[j]) for j in closest_first]:
            yield words("rests_on_filling", axis=words.axis(axis), names=words.names(names, 4))
