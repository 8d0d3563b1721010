"""Installed away from the checkout, `pcaflow run` does the main job."""

import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT, B, Stored, close, write

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package(tmp_path, origin):
    unwanted = shutil.ignore_patterns(".*", "results", "__pycache__", "tests", "docs", "dist")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted), tmp_path / "site"
    if origin == "wheel":
        run(
            sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source
        )
        (package,) = tmp_path.glob("*.whl")
    else:
        for command in (
            "init",
            "add .",
            "-c user.name=test -c user.email=test@example.org commit -m test",
        ):
            run("git", *command.split(), cwd=source)
        package = f"git+{source.as_uri()}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        package,
    )
    shutil.rmtree(source)

    table = write(tmp_path, B, "work/mine.csv")
    options = {"cwd": table.parent, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run(
        sys.executable, "-c", "import pcaflow; print(pcaflow.__file__)", **options
    ).startswith(str(site))
    assert "report.html" in run(site / "bin/pcaflow", "run", "mine.csv", **options)
    close(Stored(table.parent / "results").eigenvalues, [1.6, 0.4])
    run(site / "bin/pcaflow", "audit", "results", **options)
