"""`index.html`: the `analyses` side by side."""

from pathlib import Path
from urllib.parse import quote

from pcaflow.reports.rendering import render
from pcaflow.reports.setting_words import setting_text
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.words import Words

_AXES_IN_THE_INDEX = 10


def index_page(folder: Path, settings: Settings) -> str:
    words, analyses = Words(settings.language, "html"), []
    for name, changes in (settings.analyses or {}).items():
        results = Results.open(folder / name)
        analyses.append(
            {
                "name": name,
                "link": f"{quote(name)}/report.html",
                "changes": {
                    key: setting_text(key, value).strip('"') for key, value in changes.items()
                },
                "rows": results.n,
                "variables": len(results.variables),
                "percent": results.percent[:_AXES_IN_THE_INDEX].tolist(),
            }
        )
    return render("index.html", words, analyses=analyses)
