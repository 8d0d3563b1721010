"""Imports run one way."""

import ast

import pytest

from support import ENVIRONMENT, ROOT, snakemake

PACKAGE = ROOT / "workflow/pcaflow"
BASE = {"arrays", "artifacts", "errors", "process", "limits", "progress", "terminal"}
MAY_IMPORT = {
    "maths": {"arrays", "errors"},
    "store": BASE,
    "settings": BASE,
    "words": BASE,
    "reading": BASE | {"settings"},
    "ingest": BASE | {"settings", "reading", "store", "words"},
    "figures": BASE | {"words"},
    "views": BASE | {"settings", "reading", "store", "words", "figures", "results"},
    "reports": BASE | {"settings", "store", "words", "figures", "results", "views"},
    "audit": BASE | {"settings", "reading", "store", "words", "provenance"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == "pcaflow":
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("pcaflow."):
            yield node.module.split(".")[1]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    found = {name for path in (PACKAGE / layer).glob("*.py") for name in imported(path)}
    assert found
    assert found - {layer} <= MAY_IMPORT[layer]


def test_a_run_with_nothing_to_do_loads_no_large_library(tmp_path, monkeypatch):
    snakemake(tmp_path, "means")
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPROFILEIMPORTTIME", "1")
    loaded = {
        line.rpartition("|")[2].strip() for line in snakemake(tmp_path, "means").stderr.splitlines()
    }
    assert "pcaflow.flow.receipts" in loaded
    assert not loaded & {"polars", "matplotlib", "scipy"}
