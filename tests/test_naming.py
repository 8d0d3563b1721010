"""`orient` and `rename`."""

import re

import numpy as np
import polars as pl
import pytest

from in_process import computed
from in_process import stored as run
from pcaflow import PCA
from pcaflow.audit import audit
from pcaflow.errors import InputError
from pcaflow.reports import methods
from pcaflow.results import Results
from support import Stored, close, factor_table, pcaflow, snakemake, write


def table(n=30):
    x = factor_table(3, n, 4, factors=2).round(3)
    x[0] *= 6
    frame = pl.DataFrame(x, ["alpha", "beta", "gamma", "delta"], orient="row")
    return frame.with_columns(
        name=pl.format("r{}", pl.int_range(n)),
        up=1e9 + pl.col("alpha"),
        down=pl.when(pl.int_range(n) > 2).then(-pl.col("alpha")),
        side=pl.when(pl.col("alpha") > 0).then(pl.lit("east")).otherwise(pl.lit("west")),
        w=1.0 + pl.int_range(n) % 3,
    )


ROLES = {"columns": "alpha..delta", "supplementary_columns": "up"}


@pytest.mark.parametrize("name", ["alpha", "beta", "up", "down"])
@pytest.mark.parametrize("more", [{}, {"weights": "w", "supplementary_rows": ["r4"]}])
def test_the_named_column_rises_along_its_axis(tmp_path, name, more):
    given = ROLES | more | {"new_rows": table()[:3], "bootstrap": 20}
    plain = run(tmp_path / "plain", table(), **given)
    stored = run(tmp_path, table(), orient={"PC1": name, 2: name}, **given)
    rows = table().with_columns(stored.table("scores")[:, 1:])
    rows = rows.drop_nulls(name).filter(~pl.col("name").is_in(more.get("supplementary_rows", [])))
    weights = rows["w"] if more else None
    assert (np.cov(rows.select(name, "PC1", "PC2").to_numpy().T, aweights=weights)[0] > 0).all()

    signs = np.sign((stored.eigenvectors * plain.eigenvectors).sum(axis=0))
    assert list(signs[2:]) == [1, 1]
    for file in ("scores", "loadings", "plane_individuals"):
        found = stored.matrix(file)
        close(found, plain.matrix(file) * signs[: found.shape[1]])
    close(stored.table("new_rows")[:, 1:5].to_numpy(), stored.matrix("scores")[:3])
    ours, theirs = (
        one.table("stability").filter(quantity="loading", component="PC1").select("lower", "upper")
        for one in (stored, plain)
    )
    close(ours.to_numpy(), np.sort(theirs.to_numpy() * signs[0]))
    assert audit(stored.folder).first_fault() is None
    fit = PCA(table(), orient={"PC1": name, "pc2": name}, **ROLES, **more)
    close(fit.transform(), stored.matrix("scores"))
    paragraph = methods.paragraph(Results.open(stored.folder))
    assert f"so that {name} rises along PC1 and {name} rises along PC2, and any" in paragraph


@pytest.mark.parametrize(("asked", "stated"), [("up", "down"), ("down", "alpha")])
def test_the_audit_finds_an_axis_that_points_the_other_way(tmp_path, asked, stated):
    stored = run(tmp_path, table(), orient={"PC1": asked}, **ROLES)
    path = stored.folder / "provenance.json"
    path.write_text(path.read_text().replace(f'"PC1": "{asked}"', f'"PC1": "{stated}"'))
    assert f"{stated} does not rise" in audit(stored.folder).first_fault()[1]


def test_an_array_is_oriented_by_position():
    x = factor_table(0, 20, 5)
    assert all(PCA(x, orient={"PC1": f"V{j + 1}"}).eigenvectors[j, 0] > 0 for j in range(5))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"orient": {"PC1": "alfa"}}, "Did you mean 'alpha'?"),
        ({"orient": {"PC9": "alpha"}}, "the last axis of this table is PC4"),
        ({"orient": {"PC1": "side"}}, "neither rises nor falls"),
        ({"orient": "alpha"}, "such as {PC1: income"),
        ({"rename": {"alfa": "A"}}, "Did you mean 'alpha'?"),
        ({"rename": {"alpha": ""}}, "must be a mapping"),
        ({"rename": "alpha"}, "only a table with variables in rows"),
    ],
)
def test_a_wrong_name_is_refused(tmp_path, settings, said):
    with pytest.raises(InputError, match=re.escape(said)):
        computed(tmp_path, table(), **ROLES, **settings)


def test_symbols_that_repeat_or_are_blank_still_tell_the_genes_apart(tmp_path):
    genes = [f"ENSG{i:011d}" for i in range(6)]
    symbols = ["TP53", "Y_RNA", None, "Y_RNA", "NA", "ACTB"]
    counts = pl.DataFrame(np.random.default_rng(0).poisson(50, (6, 4)), list("abcd"), orient="row")
    content = pl.DataFrame({"gene_id": genes, "symbol": symbols}).hstack(counts)
    results = computed(tmp_path, content, rename="symbol", variables_in="rows")
    assert results.variables == genes
    assert results.shown(genes) == [
        *("TP53", f"Y_RNA ({genes[1]})", genes[2], f"Y_RNA ({genes[3]})", genes[4], "ACTB")
    ]
    with pytest.raises(InputError, match="Did you mean 'symbol'"):
        computed(tmp_path, content, rename="Symbol", variables_in="rows")


@pytest.mark.slow
def test_people_read_the_new_names_and_no_number_is_redone(tmp_path):
    import python_calamine

    old = ["alpha", "beta", "gamma", "delta", "side"]
    settings = ROLES | {"input": write(tmp_path, table()).name, "figure_formats": "svg"}
    settings |= {"orient": {"PC1": "beta"}, "rotation": "varimax", "bootstrap": 20}
    snakemake(tmp_path, **settings)
    done = snakemake(tmp_path, rename={name: f"New {j}" for j, name in enumerate(old)}, **settings)
    presenting = {"shown_names", "render", "render_interpretation", "report", "workbook"}
    assert done.rules == presenting | {"provenance"}
    stored = Stored(tmp_path / "results")
    assert stored.table("loadings")["variable"].to_list() == old[:4]

    book = python_calamine.CalamineWorkbook.from_path(stored.folder / "tables.xlsx")
    page = (stored.folder / "report.html").read_text(encoding="utf-8")
    read = {
        "log": done.log[done.log.index("The analysis uses") : done.log.index("Results:")],
        "report": stored.report,
        "trace": pcaflow(tmp_path, "trace", "results", "r1").stdout,
        "workbook": str(
            [
                book.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in book.sheet_names
            ]
        ),
        # The table of settings gives them as they were typed.
        "page": re.sub(
            r"(?s)<(script|style).*?</\1>|<tr><th scope=\"row\">[^<]*<code>.*?</tr>|<[^>]*>",
            " ",
            page,
        ),
    }
    figures = [path.read_text(encoding="utf-8") for path in stored.folder.rglob("*.svg")]
    read["figures"] = " ".join(re.findall(r"<!--.*?-->|>[^<]+</text>", " ".join(figures)))
    for where, text in read.items():
        assert "New 0" in text, where
        assert re.findall(rf".{{0,30}}\b(?:{'|'.join(old[:4])})\b.{{0,30}}", text) == [], where
    assert "New 4" in read["figures"] and "New 4" in read["report"]
    pcaflow(tmp_path, "audit", "results")
