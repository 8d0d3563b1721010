"""The few lines that end a run."""

from pathlib import Path

from pcaflow.reports import account, axes, evidence
from pcaflow.results import Results
from pcaflow.views.run import Run
from pcaflow.words import Words

_NAMED = 5


def closing_lines(folder: Path) -> str:
    run, words, lines = Run.of(Results.open(folder)), Words(), list[str]()
    if "deviations" in run:
        lines.append(account.used(run, words))
    lines += [*account.left_out(run, words, _NAMED), *account.roles(run, words, _NAMED)]
    if "loadings" in run and "eigenpairs" in run and "deviations" in run:
        lines += [
            " ".join([axes.plane(run, words), *axes.kept(run, words)]),
            *axes.cautions(run, words),
        ]
    lines += [*evidence.new_rows(run, words), *account.cautions(run, words, _NAMED)]
    lines.append(words("results_in", path=f"{folder}/"))
    for name in ("report", "variance_report"):
        if name in run:
            return "\n".join([*lines, words("open_report", path=run[name][0])])
    return "\n".join(lines)
