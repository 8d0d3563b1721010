"""Several analyses in one command, and pcaflow as a module of another workflow."""

import shutil

import numpy as np
import polars as pl
import pytest

from support import DATA, ROOT, Stored, call, close, pcaflow, refusal, snakemake

pytestmark = [pytest.mark.slow, pytest.mark.snakemake]


def test_analyses_run_side_by_side_and_a_new_one_reruns_no_other(tmp_path):
    analyses = {
        "iris": {"input": DATA / "iris.csv"},
        "raw-arrests": {"input": DATA / "usarrests.csv", "scale": False},
    }
    snakemake(tmp_path, "audit", "all", analyses=analyses)
    close(Stored(tmp_path / "results/iris").eigenvalues[0], 2.918498, 1e-6)
    index = (tmp_path / "results/index.html").read_text(encoding="utf-8")
    assert all(text in index for text in ('href="raw-arrests/report.html"', "73.0%", "96.6%"))

    rules = snakemake(tmp_path, analyses={"a_first": {}, **analyses}).rules
    assert {rule for rule in rules if not rule.startswith("a_first_")} == {"report"}
    assert "In the analysis 'x'" in refusal(tmp_path, analyses={"x": {"scael": False}})
    snakemake(tmp_path, analyses=analyses)
    assert (tmp_path / "results/index.html").read_text(encoding="utf-8") == index
    pcaflow(tmp_path, "audit", "results")

    # A rule as a target means that rule of every analysis, and the index may then be out of date.
    rules = snakemake(tmp_path, "deviations", analyses=analyses, ddof=1).rules
    assert rules == {"iris_deviations", "analysis_2_deviations"}
    assert {path.name for path in (tmp_path / "results").glob("[!.]*")} == {"a_first", *analyses}


def test_the_module_example(tmp_path):
    for name in ("workflow", "data", "examples"):
        shutil.copytree(
            ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("results", ".snakemake")
        )
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    folder, source = tmp_path / "examples/module", tmp_path / "data/usarrests.csv"

    def check():
        logs = np.log(pl.read_csv(source)[:, 1:].to_numpy())
        for name, matrix in (("scaled", np.corrcoef(logs.T)), ("unscaled", np.cov(logs.T, ddof=0))):
            close(Stored(folder / "results" / name).eigenvalues, np.linalg.eigvalsh(matrix)[::-1])

    call(folder, "snakemake", "--cores", 1)
    check()
    assert call(folder, "snakemake", "--cores", 1).rules == set()
    pl.read_csv(source)[:30].write_csv(source)
    call(folder, "snakemake", "--cores", 1)
    check()
