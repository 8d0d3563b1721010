"""`variance_report.md`."""

from collections.abc import Iterable

from pcaflow.reports import account, axes
from pcaflow.views.run import Run
from pcaflow.words import Words

_NAMED = 100


def _bullets(sentences: Iterable[str]) -> str:
    return "".join(f"- {sentence}\n" for sentence in sentences)


def variance_report(run: Run) -> str:
    words = Words(run.settings.language, "markdown")
    table: list[list[str]] = [
        [words(f"t_{key}") for key in ("component", "eigenvalue", "percent", "cumulative")],
        ["---", *["---:"] * 3],
    ]
    for axis, (_, value, percent, cumulative) in enumerate(run.eigenvalues.iter_rows(), 1):
        digits = words.number(value, 6) if 1e-3 <= value < 1e4 else words.figure(value, 7)
        table.append(
            [words.axis(axis), digits, words.percent(percent, 2), words.percent(cumulative, 2)]
        )
    sections = {
        "h_shows": _bullets(
            [
                axes.plane(run, words),
                *axes.meanings(run, words),
                *axes.pairs(run, words),
                *axes.cautions(run, words),
                *axes.distinctness(run, words),
            ]
        ),
        "h_left_out": _bullets(
            [
                *account.left_out(run, words, _NAMED),
                *account.roles(run, words, _NAMED),
                *account.cautions(run, words, _NAMED),
            ]
        ),
        "h_conventions": _bullets(account.conventions(run, words)),
        "h_eigenvalues": "".join(f"| {' | '.join(row)} |\n" for row in table),
        "h_kept": "```text\n"
        + "\n".join(words.keeping(run.eigenvalues["cumulative_percent"]))
        + "\n```\n",
    }
    opening = " ".join([account.used(run, words), *axes.kept(run, words)])
    body = "".join(f"\n## {words(key)}\n\n{text}" for key, text in sections.items())
    return f"# {words('variance_report')}\n\n{opening}\n{body}"
