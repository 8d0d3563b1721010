"""Snakemake's own options, on one table, on shards and under `analyses`."""

import os
import re
import shutil
import time

import pytest

from support import ENVIRONMENT, ROOT, B, Stored, call, pcaflow, refusal, snakemake, write

pytestmark = [pytest.mark.slow, pytest.mark.snakemake]

UP_TO_MEANS = {"data", "labels", "rows", "means"}
LAYOUTS = {
    "one table": ({"input": "s1.csv"}, ["results"]),
    "shards": ({"input": "s*.csv"}, ["results"]),
    "analyses": (
        {"analyses": {"one": {"input": "s1.csv"}, "of-shards": {"input": "s*.csv"}}},
        ["results/one", "results/of-shards"],
    ),
}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, B, "s1.csv")
    write(tmp_path, "a,b\n5,1\n7,9\n", "s2.csv")
    return tmp_path


def stored_names(folder):
    return {path.stem for path in folder.glob("*.parquet")}


def dates(folder, name):
    found = (*folder.glob(f"**/{name}.parquet"), *folder.glob(f"**/{name}.parquet/*"))
    return [path.stat().st_mtime_ns for path in sorted(found) if path.is_file()]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_until_and_omit_from_and_force(folder, layout):
    settings, outputs = LAYOUTS[layout]
    snakemake(folder, "--omit-from", "center", **settings)
    assert [stored_names(folder / name) for name in outputs] == [UP_TO_MEANS] * len(outputs)
    snakemake(folder, "--until", "center", **settings)
    assert all(stored_names(folder / name) == UP_TO_MEANS | {"centered"} for name in outputs)

    means, centered = dates(folder, "means"), dates(folder, "centered")
    assert "is up to date" in snakemake(folder, "center", **settings).stdout
    done = snakemake(folder, "--force", "center", **settings)
    assert done.stdout.count("Made again, and unchanged") == len(outputs)
    assert dates(folder, "means") == means
    assert all(new > old for new, old in zip(dates(folder, "centered"), centered, strict=True))


def test_a_step_of_one_analysis_is_named_with_its_prefix(folder):
    snakemake(folder, "analysis_2_center", **LAYOUTS["analyses"][0])
    assert [path.parent.name for path in folder.glob("results/*/centered.parquet")] == ["of-shards"]


def test_forcing_a_step_says_when_its_file_changed(folder):
    snakemake(folder, "center", input="s1.csv")
    shutil.copy(folder / "results/data.parquet", folder / "results/centered.parquet")
    done = snakemake(folder, "--force", "center", input="s1.csv")
    assert "Made again, and changed: 'results/centered.parquet'." in done.stdout


def test_keep_going_finishes_every_analysis_that_can_be_finished(folder):
    analyses = {
        "absent": {"input": "absent.csv"},
        "stray": {"input": write(folder, B + "1,x\n", "word.csv").name},
        "unknown": {"input": "s1.csv", "exclude": "c"},
        "sound": {"input": "s*.csv"},
    }
    done = snakemake(folder, "loadings", "--keep-going", analyses=analyses, ok=False)
    assert sorted(re.findall(r"For results/(\w+): ", done.log)) == ["absent", "stray", "unknown"]
    pcaflow(folder, "audit", "results/sound")
    assert (folder / "results/sound/loadings.parquet").exists()


def test_keep_going_parses_every_sound_shard_and_names_every_other(folder):
    write(folder, "a,b\n1,2\n1,2,3\n", "s0.csv"), write(folder, "a,b\n1,2\n3,4\n1\n5,6\n", "s3.csv")
    done = snakemake(folder, "--keep-going", input="s*.csv", ok=False)
    assert sorted(re.findall(r"(s\d)\.csv, line", done.log)) == ["s0", "s3"]
    assert len(list(folder.glob("results/.pcaflow/parsed/*counts.json"))) == 2


def test_threads_and_resources_set_for_a_step_reach_its_shards(folder):
    options = ["--set-threads", "center=2", "--set-resources", "center:mem_mb=123"]
    options += ["center:runtime=attempt*7"]
    plan = snakemake(folder, "center", "--dry-run", *options, input="s*.csv", cores=2).log
    jobs = re.findall(r"rule center_shard:\n((?: +\S.*\n)+)", plan)
    assert len(jobs) == 2
    for wanted in ("threads: 2", "mem_mb=123", "runtime=(7|<TBD>)"):  # printed in any order
        assert all(re.search(wanted, job) for job in jobs)


def test_the_log_is_short_and_a_dry_run_says_why(tmp_path):
    lines = call(tmp_path, "snakemake", "-s", ROOT / "Snakefile", "--cores", 1).log.splitlines()
    steps = [line.partition(":")[0] for line in lines if line.startswith("rule ")]
    assert len(lines) <= 60
    assert len(steps) == len(set(steps)) == 24
    done = snakemake(tmp_path, "--dry-run", missing="mean")
    assert "rule prepare:" in done.log
    assert "because the setting `missing` has changed" in done.stdout
    assert "Did you mean 'species'" in refusal(tmp_path, "--dry-run", color_by="specie")
    assert "Job stats" in snakemake(tmp_path, "--force", "means", "--printshellcmds").log


def test_a_result_dated_ahead_is_still_redone(folder):
    snakemake(folder, "deviations", input="s1.csv")
    before = Stored(folder / "results").matrix("deviations")
    shutil.rmtree(folder / ".snakemake")
    os.utime(folder / "results/deviations.parquet", (time.time() + 3600,) * 2)
    assert snakemake(folder, "deviations", input="s1.csv", ddof=1).rules == {"deviations"}
    assert (Stored(folder / "results").matrix("deviations") > before).all()


def test_a_run_with_nothing_to_do_still_sweeps_from_another_directory(folder):
    (folder / "elsewhere").mkdir()
    options = ["-s", ROOT / "Snakefile", "-c1", "--directory", folder, "--config", "input=s1.csv"]
    call(folder / "elsewhere", "snakemake", "deviations", *options)
    done = call(folder / "elsewhere", "snakemake", "means", *options, "ddof=1")
    assert "as out of date: 'deviations.parquet'" in done.stdout


@pytest.mark.parametrize("option", ["--dag", "--summary", "--list-rules", "--unlock", "--lint"])
def test_looking_at_the_workflow_stores_nothing(folder, option):
    snakemake(folder, option, input="s*.csv", ok=option != "--lint")
    assert not (folder / "results").exists()


def test_pcaflow_run_ignores_a_global_profile(folder, monkeypatch):
    write(folder, "dry-run: true\n", "profile/config.yaml")
    monkeypatch.setitem(ENVIRONMENT, "SNAKEMAKE_PROFILE", str(folder / "profile"))
    pcaflow(folder, "run", "s1.csv", "--target", "means")
    assert (folder / "results/means.parquet").exists()


def test_pcaflow_run_works_from_a_read_only_folder(folder, tmp_path_factory):
    output = tmp_path_factory.mktemp("output")
    command = ["pcaflow", "run", "s*.csv", "--output", output, "--target", "loadings"]
    # Root may write anywhere, unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    folder.chmod(0o555)
    try:
        plain = ["snakemake", "-s", ROOT / "Snakefile", "-c1", "--config", f"output={output}"]
        assert "Use `pcaflow run`" in call(folder, *plain, prefix=prefix, ok=False).stderr
        call(folder, *command, prefix=prefix)
        assert "up to date" in call(folder, *command, prefix=prefix).stdout
    finally:
        folder.chmod(0o755)
    assert sorted(path.name for path in folder.iterdir()) == ["s1.csv", "s2.csv"]
    assert "not at hand" not in pcaflow(folder, "audit", output).stdout
    assert len(Stored(output).table("data")) == 6
