"""Small inputs that PCA programs get wrong, through the real command."""

from itertools import permutations

import numpy as np
import polars as pl
import pytest

from pcaflow import PCA
from pcaflow.figures import registry
from support import B, Stored, analyse, close, factor_table, pcaflow, refusal, snakemake, write


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({}, 0.632456),
        ({"scores_from": "standardized"}, 1.264911),
        ({"scores_from": "standardized", "ddof": 1}, 1.095445),
    ],
)
def test_the_scale_of_the_scores(tmp_path, settings, size):
    stored = analyse(tmp_path, B, "project", **settings)
    close(stored.matrix("scores")[:, 0], size * np.array([-1, -1, 1, 1]), 1e-6)
    close(stored.eigenvalues, [1.6, 0.4])


def test_a_constant_column_is_left_out_and_named(tmp_path):
    done = snakemake(
        tmp_path, "render", input=write(tmp_path, "a,b,c\n1,2,5\n2,1,5\n3,4,5\n4,3,5\n")
    )
    stored = Stored(tmp_path / "results")
    close(stored.eigenvalues, [1.6, 0.4])
    assert "Left out as constant: c." in done.stdout
    assert "Left out as constant: c." in stored.report


def test_a_constant_whose_deviation_is_rounding_noise(tmp_path):
    table = pl.DataFrame({"a": range(1, 7), "b": [2, 1, 4, 3, 6, 5], "c": 0.7})
    assert (
        round(analyse(tmp_path, table, "decompose").table("eigenpairs")["percent"][0], 2) == 91.43
    )


def test_signs_do_not_depend_on_the_order_of_the_rows():
    for rows in permutations(zip([1, 2, 4, 5, 8], [9, 7, 8, 3, 1], strict=True)):
        fit = PCA(list(rows))
        close(fit.eigenvalues, [1.903540, 0.096460], 1e-6)
        close(fit.eigenvectors, np.array([[1, 1], [-1, 1]]) / np.sqrt(2))


def test_a_large_offset_loses_no_digits(tmp_path):
    table = np.array([[1, 2], [2, 1], [3, 4], [4, 3]]) * 5 + 100_000_000
    close(
        analyse(tmp_path, table, "decompose", scale=False).table("eigenpairs")["percent"], [80, 20]
    )


def test_three_rows_have_two_axes(tmp_path):
    table = np.array([[1, 0, 2, 5, 3], [2, 3, 1, 4, 0], [4, 1, 0, 9, 1]])
    close(analyse(tmp_path, table, "decompose").eigenvalues, [3.084668, 1.915332], 1e-6)


def test_tied_axes_get_a_notice(tmp_path):
    stored = analyse(tmp_path, "a,b\n1,0\n-1,0\n0,1\n0,-1\n", "render")
    close(stored.eigenvalues, [1, 1])
    assert "no unique direction" in stored.report


@pytest.mark.slow
@pytest.mark.parametrize(
    "table", ["a\n1\n2\n3\n4\n", "a,b\n1,2\n2,4\n3,6\n4,8\n", "a,b\n1,2\n2,1\n"]
)
def test_a_line_has_an_empty_second_axis(tmp_path, table):
    stored = analyse(tmp_path, table, "all", "audit")
    assert not stored.matrix("plane_individuals")[:, 1].any()
    assert sorted(path.stem for path in stored.folder.glob("figures/*.png")) == [
        one.name for one in registry.METHOD
    ]
    assert "the second is empty" in stored.report


def test_repeated_rows_of_a_wide_table_leave_orthonormal_axes(tmp_path):
    table = factor_table(1, 20, 300)
    table[[18, 19]] = table[[0, 1]]
    stored = analyse(tmp_path, table)
    close(stored.eigenvectors.T @ stored.eigenvectors, np.eye(19), 1e-12)
    assert (stored.eigenvalues > 0).tolist() == [True] * 17 + [False] * 2
    assert not stored.matrix("scores")[:, 17:].any()


def test_one_component_still_draws_a_plane(tmp_path):
    stored = analyse(tmp_path, B, "render", components=1)
    assert stored.table("scores").columns == ["id", "PC1"]
    close(np.abs(stored.matrix("plane_individuals")[:, 1]), [np.sqrt(0.1)] * 4)
    close(np.abs(stored.matrix("plane_variables")), [[0.894427, 0.447214]] * 2, 1e-6)


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        ("a,b\n1,2\n", {}, "at least 2 rows"),
        ("a,b\n", {}, "no rows"),
        ("a,b\nx,y\nz,w\n", {}, "no numeric column"),
        (B, {"components": 3}, "the maximum for this table is 2"),
        (B, {"axes": [1, 3]}, "the maximum for this table is 2"),
        ("a,b\n1e200,2\n-1e200,1\n3,4\n", {"scale": False}, "Change its unit"),
    ],
)
def test_what_cannot_be_analysed_says_why(tmp_path, table, settings, words):
    assert words in refusal(tmp_path, input=write(tmp_path, table), **settings)


def test_a_column_lost_in_rounding_is_named(tmp_path):
    stored = analyse(tmp_path, factor_table(2, 30, 3) * [1e9, 1e9, 1e-3], "render", scale=False)
    assert "the variance of v2 is lost" in stored.report


@pytest.mark.slow
def test_a_very_wide_table_stores_a_corner_of_r_and_all_on_request(tmp_path):
    table = factor_table(3, 6, 2100)
    stored = analyse(tmp_path, table, "project", "full_correlation")
    assert "first 500 of 2100" in pl.read_parquet_metadata(stored.path("correlation"))["part"]
    close(stored.matrix("correlation"), np.corrcoef(table.T)[:500, :500])
    close(stored.matrix("correlation_full"), np.corrcoef(table.T))
    pcaflow(tmp_path, "audit", "results")


@pytest.mark.slow
def test_a_table_of_many_blocks_matches_scikit_learn(tmp_path):
    from sklearn.decomposition import PCA as Theirs
    from sklearn.preprocessing import StandardScaler

    table = factor_table(4, 150_000, 8) + 1000
    stored = analyse(tmp_path, table, scores_from="standardized", cores=2)
    close(stored.matrix("scores"), Theirs().fit_transform(StandardScaler().fit_transform(table)))
    assert stored.table("scores")["id"].to_list() == [str(row + 1) for row in range(len(table))]
    pcaflow(tmp_path, "audit", "results")
