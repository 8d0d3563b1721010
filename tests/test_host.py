"""As a module, pcaflow leaves its host as it was. Each fault here was once ours."""

import json
import os
import re
import textwrap

import pytest

from support import ENVIRONMENT, ROOT, B, Stored, call, close, pcaflow, write

pytestmark = [pytest.mark.slow, pytest.mark.snakemake]

MODULE = f"""
module pca:
    snakefile: "{(ROOT / "Snakefile").as_posix()}"
    config:
        {{"input": config.get("table", "table.csv"), "output": "pca", **config.get("pca", {{}})}}

use rule * from pca as pca_*
"""
THREADS = "--force-use-threads"


def host(folder, rules, *arguments, module=MODULE, ok=True):
    write(folder, module + textwrap.dedent(rules), "Snakefile")
    if not (folder / "table.csv").exists():
        write(folder, B)
    return call(folder, "snakemake", "--cores", 2, "--scheduler=greedy", *arguments, ok=ok)


def test_a_shadow_rule_loses_no_output_of_its_neighbour(tmp_path):
    rules = """
    rule both:
        input: "shadowed.txt", "plain.txt"
    rule shadowed:
        output: "shadowed.txt"
        shadow: "minimal"
        shell: "sleep 2; echo a > {output}"
    rule plain:
        input: "first.txt"
        output: "plain.txt"
        shell: "echo b > {output}"
    rule first:
        output: "first.txt"
        shell: "sleep 0.5; touch {output}"
    """
    host(tmp_path, rules, "--latency-wait", 1, "--", "both")
    assert (tmp_path / "plain.txt").read_text() == "b\n"


def test_an_exit_in_a_run_block_ends_as_it_does_without_us(tmp_path):
    # Snakemake itself waits for ever if the block runs in a thread of its main process.
    rules = """
    rule where:
        output: "main.txt"
        run:
            open(output[0], "w").write(str(workflow.is_main_process))
    """
    host(tmp_path, rules, "where")
    assert (tmp_path / "main.txt").read_text() == "False"


@pytest.mark.parametrize("table", ["table.csv", "s*.csv"])
def test_use_rule_with_is_honoured(tmp_path, table):
    write(tmp_path, B, "s1.csv"), write(tmp_path, B, "s2.csv")
    rules = """
    use rule center from pca as pca_center with:
        threads: 2
        resources: mem_mb=64000
    """
    plan = host(tmp_path, rules, "-n", "--config", f"table={table}", "--", "pca_deviations").log
    jobs = re.findall(r"rule pca_center:\n((?: +.*\n)+)", plan)
    assert len(jobs) == (2 if "*" in table else 1)
    assert all("threads: 2" in job and "mem_mb=64000" in job for job in jobs)


def test_the_hosts_rate_limit_holds(tmp_path):
    rules = """
    rule two:
        input: "a.txt", "b.txt"
    rule stamp:
        output: "{name,[ab]}.txt"
        shell: "touch {output}"
    """
    host(tmp_path, rules, "--max-jobs-per-timespan", "1/3s", "--", "two")
    first, second = sorted((tmp_path / name).stat().st_mtime for name in ("a.txt", "b.txt"))
    assert second - first > 2


STATE = """
import csv, gc, json, os, signal, sys, warnings

def state():
    return {
        "environment": {key: value for key, value in os.environ.items() if "SNAKEMAKE" not in key},
        "gc": [gc.get_threshold(), gc.get_freeze_count(), gc.isenabled()],
        "signals": [str(signal.getsignal(signal.SIGINT)), signal.set_wakeup_fd(-1)],
        "csv": csv.field_size_limit(),
        "threads": workflow.execution_settings.use_threads,
        "limit": workflow.scheduling_settings.max_jobs_per_timespan.max_jobs,
        "patched": sorted(vars(workflow).keys() & set(dir(type(workflow)))),
        "large": sorted({"polars", "matplotlib", "scipy"} & sys.modules.keys()),
    }

onsuccess:
    json.dump(state(), open("state.json", "w"))

rule shell_job:
    input: config.get("after", [])
    output: "environment.txt"
    shell: "env | grep -v '^_=' | sort > {output}"
"""


def test_the_hosts_process_and_handlers_are_as_without_us(tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "OMP_NUM_THREADS", "1")

    def seen(*arguments, **options):
        host(tmp_path, STATE, "--force", "shell_job", *arguments, **options)
        state = json.loads((tmp_path / "state.json").read_text())
        (tmp_path / "state.json").unlink()
        return state, (tmp_path / "environment.txt").read_text()

    assert seen("--config", "after=pca/means.parquet") == seen(module="")
    assert (tmp_path / "pca/means.parquet").exists()


def test_jobs_in_their_own_processes_keep_the_folder_true(tmp_path):
    done = host(tmp_path, "", "pca/loadings.parquet")
    assert done.stdout.count("The analysis uses 4 rows") == 1
    close(Stored(tmp_path / "pca").eigenvalues, [1.6, 0.4])
    pcaflow(tmp_path, "audit", "pca")
    assert host(tmp_path, "", "pca/loadings.parquet").rules == set()

    os.utime(write(tmp_path, B + "9,1\n"), (0, 0))
    done = host(tmp_path, "", "pca/means.parquet")
    assert done.rules == {"pca_ingest", "pca_means"}
    assert "Removed from pca, as out of date" in done.stdout
    assert not (tmp_path / "pca/eigenpairs.parquet").exists()
    pcaflow(tmp_path, "audit", "pca")


@pytest.mark.parametrize("options", [[], [THREADS]], ids=["processes", "threads"])
def test_a_fault_gets_its_message_and_an_edited_report_stays(tmp_path, options):
    host(tmp_path, "", THREADS, "--", "pca/variance_report.md")
    notes = write(tmp_path / "pca", "my notes", "variance_report.md")
    arguments = [*options, "--config", "pca={language: fr}", "--", "pca/variance_report.md"]
    assert "was edited since" in host(tmp_path, "", *arguments, ok=False).log
    assert notes.read_text() == "my notes"

    write(tmp_path, B + "5,oops\n")
    done = host(tmp_path, "", *options, "--", "pca/means.parquet", ok=False)
    assert "table.csv, line 6, column 'b': 'oops'" in done.log
    assert "ingest/" not in done.log  # no frame of our code


def test_a_fault_of_ours_does_not_stop_a_host_that_needs_nothing_of_ours(tmp_path):
    rules = """
    rule other:
        output: touch("other.txt")
    """
    host(tmp_path, rules, "--config", "table=absent.csv", "--", "other")
    assert not (tmp_path / "pca").exists()
    done = host(tmp_path, rules, "--config", "table=absent.csv", "--", "pca_means", ok=False)
    assert "there is no such file" in done.log
