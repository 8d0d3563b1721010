"""The sentences say no more than the numbers do."""

import numpy as np
import polars as pl
import pytest

from in_process import computed
from pcaflow.reports import axes, evidence
from pcaflow.results import Results
from pcaflow.words import Words
from pcaflow.words.shorten import shortened
from support import analyse, factor_table


def said(stored, *topics):
    results = Results.open(stored.folder)
    return " ".join(sentence for topic in topics for sentence in topic(results, Words()))


def noise(n, p):
    return np.random.default_rng(0).normal(size=(n, p))


def test_unequal_weights_do_not_make_random_labels_significant(tmp_path):
    random = np.random.default_rng(1)
    labels = {f"label{j}": random.choice(list("abc"), 200) for j in range(40)}
    table = pl.DataFrame(noise(200, 5)).hstack(
        pl.DataFrame({"w": random.lognormal(size=200), **labels})
    )
    stored = analyse(tmp_path, table, weights="w")
    assert (stored.table("associations")["p_value"] < 0.05).mean() < 0.1


def test_imputed_noise_is_still_noise(tmp_path):
    x = noise(300, 8)
    x[np.random.default_rng(1).random(x.shape) < 0.35] = np.nan
    assert "No clear structure" in said(analyse(tmp_path, x, missing="impute"), axes.meanings)


@pytest.mark.parametrize("missing", ["mean", "impute"])
def test_a_finding_says_when_its_variable_is_much_filled(tmp_path, missing):
    x = noise(100, 5) * 0.3 + np.linspace(-2, 2, 100)[:, None]
    x[np.arange(100) % 5 < 2, 0] = x[3, 1] = np.nan
    results = computed(tmp_path, x, missing=missing, exclude=["v4"])
    assert "v0 (40% filled in)" in next(axes.meanings(results, Words()))
    caution = " ".join(axes.cautions(results, Words()))
    assert caution.startswith("PC1 rests on values that were filled in, not measured: v0 (40% f")
    assert "v1" not in caution
    assert not list(axes.cautions(computed(tmp_path, x[:, 1:], missing=missing), Words()))


def test_one_wild_row_is_not_a_group_and_is_named_as_making_the_axis(tmp_path):
    x = noise(90, 5)
    x[7] = 40
    groups = ["solo" if row == 7 else "ab"[row % 2] for row in range(90)]
    stored = analyse(tmp_path, pl.DataFrame(x).with_columns(g=pl.Series(groups)))
    text = said(stored, evidence.groups, evidence.one_row_axes)
    assert "separates" not in text
    assert "One row, 8, makes 9" in text


def test_rows_that_share_an_id_keep_their_own_causes(tmp_path):
    x = factor_table(0, 300, 12, factors=2, noise=0.3)
    x[10, 5] += 14
    x[20, 8] += 9
    ids = ["twin" if row in (10, 20) else f"r{row}" for row in range(300)]
    table = pl.DataFrame(x, [f"v{j}" for j in range(12)]).with_columns(id=pl.Series(ids))
    text = said(analyse(tmp_path, table), evidence.unusual)
    assert "twin (above all on v5)" in text
    assert "twin (above all on v8)" in text


def test_long_names_stay_apart_when_shortened():
    names = [
        f"Concentration of dissolved {what} in the upper layer of soil" for what in ("iron", "zinc")
    ]
    assert [("iron" in name, len(name) <= 28) for name in shortened(names)] == [
        (True, True),
        (False, True),
    ]
