"""Kills, full disks and rival runs."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from filelock import FileLock

from support import (
    ENVIRONMENT,
    B,
    Stored,
    call,
    factor_table,
    refusal,
    snakemake,
    snakemake_command,
    write,
)

pytestmark = pytest.mark.slow


def start(folder, *command):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, command)],
        cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    )  # fmt: skip


def stored_bytes(folder):
    # The provenance names the folder in which it ran.
    return {
        name: content
        for name, content in Stored(folder / "results").contents().items()
        if name != "provenance.json"
    }


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    table = write(folder, factor_table(0, 70_000, 8).round(3))
    snakemake(folder, "render", input=table, cores=2)
    return table, stored_bytes(folder)


@pytest.mark.parametrize("seed", range(20))
def test_a_killed_run_recovers_to_the_same_bytes(tmp_path, undisturbed, seed):
    table, expected = undisturbed
    command = snakemake_command(tmp_path, "render", input=table, cores=2)
    run, generator = start(tmp_path, *command), random.Random(seed)
    # Counted in files begun, a moment falls within the run on a machine of any speed.
    begun = generator.randrange(1, len(expected))
    while (
        run.poll() is None and len(list(tmp_path.glob("results/.pcaflow/receipts/*.json"))) < begun
    ):
        time.sleep(0.002)
    time.sleep(generator.uniform(0, 0.03))
    os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL
    for name, content in stored_bytes(tmp_path).items():
        assert name.endswith(".partial") or content == expected[name]
    call(tmp_path, *command, "--unlock")
    call(tmp_path, *command)
    assert stored_bytes(tmp_path) == expected


def test_a_full_disk_gets_a_message_and_leaves_no_part_of_a_file(tmp_path, undisturbed):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    done = call(
        tmp_path,
        *snakemake_command(tmp_path, input=undisturbed[0]),
        ok=False,
        preexec_fn=small_disk,
    )
    assert "Free some disk space" in done.log
    assert stored_bytes(tmp_path) == {}


def test_a_read_only_folder_gets_a_message(tmp_path):
    (folder := tmp_path / "locked").mkdir(mode=0o500)
    output = (
        "/sys/results" if os.geteuid() == 0 else folder / "results"
    )  # root may write anywhere else
    assert "Make the folder writable" in refusal(tmp_path, input=write(tmp_path, B), output=output)


def test_a_second_run_into_one_folder_is_turned_away(tmp_path):
    table = write(tmp_path, B)
    snakemake(tmp_path, "means", input=table)
    with FileLock(tmp_path / "results/.pcaflow/lock"):
        assert "Another run is writing" in refusal(tmp_path, input=table, scale=False)


def wait_for_step(folder, run, receipt):
    while not list(folder.glob(f"results/.pcaflow/receipts/{receipt}")):
        assert run.poll() is None
        time.sleep(0.002)


def test_two_runs_at_once_leave_one_whole_result(tmp_path, undisturbed):
    first = start(tmp_path, "pcaflow", "run", undisturbed[0])
    wait_for_step(tmp_path, first, "means*")
    os.killpg(first.pid, signal.SIGSTOP)  # so that they overlap on a machine of any speed
    try:
        second = call(tmp_path, "pcaflow", "run", undisturbed[0], "--config", "ddof=1", ok=False)
    finally:
        os.killpg(first.pid, signal.SIGCONT)
    assert "Another run is writing" in second.log
    assert first.wait() == 0
    assert stored_bytes(tmp_path)["scores.parquet"] == undisturbed[1]["scores.parquet"]
    call(tmp_path, "pcaflow", "audit", "results")


def test_the_helper_that_draws_does_not_outlive_a_killed_run(tmp_path, undisturbed):
    run = start(tmp_path, *snakemake_command(tmp_path, "render", input=undisturbed[0], cores=2))
    wait_for_step(tmp_path, run, "means*")
    helpers = psutil.Process(run.pid).children(recursive=True)
    assert helpers or os.cpu_count() == 1
    run.kill()
    deadline = time.monotonic() + 30
    while any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in helpers):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("to_the_main_thread", [True, False])
def test_one_ctrl_c_stops_a_long_step(tmp_path, to_the_main_thread):
    table = write(tmp_path, factor_table(0, 2000, 30))
    run = start(tmp_path, *snakemake_command(tmp_path, "stability", input=table, bootstrap=200_000))
    wait_for_step(tmp_path, run, "*stability*")
    # The system may hand a signal to any thread. On Linux, a thread's own id offers it there first.
    others = [one.id for one in psutil.Process(run.pid).threads() if one.id != run.pid]
    os.kill(run.pid if to_the_main_thread or sys.platform != "linux" else others[0], signal.SIGINT)
    try:
        assert run.wait(timeout=30) != 0
    finally:
        run.kill()
    assert not (tmp_path / "results/interpretation/stability.parquet").exists()
