"""A sharded analysis on a real Slurm: only on the one that `.ci/slurm start` made."""

import os
import re
import subprocess
import sys
import time

import numpy as np
import pytest

from support import ENVIRONMENT, ROOT, Stored, close, factor_table, pcaflow, write

pytestmark = pytest.mark.slow

# This Slurm keeps no accounts, so jobs are watched through the queue.
WITHOUT_ACCOUNTING = """--slurm-no-account --slurm-status-command squeue
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 1"""


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_cancelled_job_is_retried_and_the_audit_passes(tmp_path):
    if not (name := os.environ.get("PCAFLOW_TEST_CLUSTER")):
        pytest.skip("no test cluster: .ci/run starts one")
    assert re.search(rf"ClusterName\s*= {name}\n", slurm("scontrol", "show", "config"))
    x = factor_table(0, 400, 5)
    write(tmp_path, x[:150], "s1.csv")
    write(tmp_path, x[150:], "s2.csv")
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    command += ["--profile", ROOT / "profiles/slurm", *WITHOUT_ACCOUNTING.split()]
    command += ["--config", "input=s*.csv"]
    with (tmp_path / "log").open("w") as log:
        run = subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stdout=log, stderr=log)
        try:
            # Wait for the second stage, so that the cancelled job is a group of steps.
            while run.poll() is None and not (
                (tmp_path / "results/.pcaflow/shards/survey.json").exists()
                and (
                    running := slurm(
                        "squeue", "--noheader", "--states=RUNNING", "--format=%i"
                    ).split()
                )
            ):
                time.sleep(0.1)
            assert run.poll() is None, (tmp_path / "log").read_text()
            slurm("scancel", running[0])
            run.wait(timeout=900)
        finally:
            run.kill()
    text = (tmp_path / "log").read_text()
    assert run.returncode == 0, text
    assert "Error in group load" in text
    assert text.count("has been submitted with SLURM jobid") <= 2 * 5 + 1
    close(Stored(tmp_path / "results").eigenvalues, np.linalg.eigvalsh(np.corrcoef(x.T))[::-1])
    assert "Failed: 0. Skipped: 0." in pcaflow(tmp_path, "audit", "results").stdout
