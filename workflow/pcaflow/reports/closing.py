"""The few lines that end a run."""

from collections.abc import Set
from pathlib import Path

from pcaflow import files
from pcaflow.reports import account
from pcaflow.reports.story import story
from pcaflow.results import Results
from pcaflow.words import Words

_NAMED = 5


def closing_lines(folder: Path, edited: Set[Path] = frozenset()) -> str:
    results, words, lines = Results.open(folder, without=edited), Words(), list[str]()
    if files.DEVIATIONS in results:
        lines.append(account.used(results, words))
    lines += [*account.left_out(results, words, _NAMED), *account.roles(results, words, _NAMED)]
    lines += account.cautions(results, words, _NAMED)
    for sentences in filter(None, story(results, words).values()):
        lines += ["", *sentences]
    lines.append("")
    lines.append(words("results_in", path=f"{folder.as_posix()}/"))
    reports = [file for file in (files.REPORT, files.VARIANCE_REPORT) if file in results]
    if reports:
        lines.append(words("open_report", path=(folder / reports[0].path).as_posix()))
    return "\n".join(lines)
