"""Folders that a release stored keep opening.

stored/format1.tar.xz holds three small folders from commit 98b5027, with their tables and settings.
"""

import tarfile

import polars as pl
import pytest

from pcaflow import PCA
from support import NUMBERS, ROOT, Stored, call, close, pcaflow

FIRST_ROW = {"rich": "u", "shards": "1", "turned": "A"}


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(ROOT / "tests/stored/format1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.parametrize("name", FIRST_ROW)
def test_it_loads_shows_traces_and_passes_its_audit(folder, name):
    scores = Stored(folder / name).matrix("scores")
    close(PCA.load(folder / name).transform(), scores)
    shown = pcaflow(folder, "show", name, "scores", "--csv").stdout
    close(pl.read_csv(shown.encode())[:, 1:].to_numpy(), scores, 0)
    assert f"{scores[0, 0]:.8g}" in pcaflow(folder, "trace", name, FIRST_ROW[name]).stdout
    assert "Failed: 0. Skipped: 0." in pcaflow(folder, "audit", name).stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", FIRST_ROW)
def test_it_repeats_and_reruns_in_place(folder, name):
    scores = Stored(folder / name).matrix("scores")
    pcaflow(folder, "repeat", name, "--output", "again")
    close(Stored(folder / "again").matrix("scores"), scores)
    options = ["-s", ROOT / "Snakefile", "-c1", "--configfile", f"{name}.yaml"]
    assert "ingest" in " ".join(call(folder, "snakemake", *NUMBERS, *options).rules)
    close(Stored(folder / name).matrix("scores"), scores)
    pcaflow(folder, "audit", name)
