"""Settings are checked first, declared once, and mean what was typed."""

import pytest
import yaml

from pcaflow import InputError
from pcaflow.settings import Settings, manual, resolve
from support import ROOT, B, Stored, call, refusal, write

pytestmark = pytest.mark.snakemake


def test_the_config_file_and_the_docs_come_from_the_declaration():
    assert (ROOT / "config.yaml").read_text(encoding="utf-8") == manual.config_file()
    assert manual.markdown_table() in (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert list(yaml.safe_load(manual.config_file())) == ["input"]


def test_every_commented_line_shows_the_true_default():
    lines = [line.removeprefix("# ") for line in manual.config_file().splitlines()[2:]]
    assert resolve(yaml.safe_load("\n".join(lines))) == Settings()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"colour_by": "x"}, "Did you mean 'color_by'"),
        ({"scores_from": "standardised"}, "Did you mean 'standardized'"),
        ({"components": "kayser"}, "Did you mean 'kaiser'"),
        ({"components": 0}, "at least 1"),
        ({"components": 1.5}, "between 0 and 1"),
        ({"axes": [1, 1]}, "two different axes"),
        ({"transform": {"savgol": {"width": 4}}}, "odd width"),
        ({"encoding": "zip"}, "no encoding"),
        ({"confidence": 95}, "between 0 and 1"),
        ({"input": ""}, "is empty"),
    ],
)
def test_a_wrong_setting(given, words):
    with pytest.raises(InputError, match=words):
        resolve(given)


def test_the_command_line_gives_strings():
    given = {"scale": "false", "axes": ["2", "3"], "components": "0.9", "id": "null", "ddof": "1"}
    assert resolve(given) == Settings(scale=False, axes=(2, 3), components=0.9, ddof=1)


def test_names_that_yaml_would_change_arrive_as_typed(tmp_path):
    write(tmp_path, "id,no,1.10,1.1,007,7\n010,1,2,3,x,1\n8,2,1,4,y,5\nc,3,4,1,x,2\nd,5,1,1,y,0\n")
    write(
        tmp_path, "input: table.csv\ncolumns: [no, 1.10]\nsupplementary_rows: [010]\n", "mine.yaml"
    )
    options = [
        "-s",
        ROOT / "Snakefile",
        "-c1",
        "--configfile",
        "mine.yaml",
        "--config",
        "exclude=007",
    ]
    call(tmp_path, "snakemake", "ingest", *options)
    stored = Stored(tmp_path / "results")
    assert (stored.roles("active"), stored.roles("excluded")) == (["no", "1.10"], ["007"])
    assert stored.ledger["supplementary_rows"] == ["010"]


@pytest.mark.parametrize(
    "settings", [{"color_by": "bb"}, {"exclude": "bb"}, {"input": "tabel.csv"}, {"scael": 1}]
)
def test_a_fault_stops_the_run_before_anything_is_written(tmp_path, settings):
    assert "Did you mean" in refusal(tmp_path, **{"input": write(tmp_path, B).name, **settings})
    assert not (tmp_path / "results").exists()
