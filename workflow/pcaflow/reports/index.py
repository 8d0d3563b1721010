"""`index.html`: the `analyses` side by side."""

from pathlib import Path
from urllib.parse import quote

from pcaflow.reports.rendering import render
from pcaflow.reports.setting_words import WordedSetting, file_names, worded_settings
from pcaflow.results import Results
from pcaflow.settings import Settings
from pcaflow.words import Words

_AXES_IN_THE_INDEX = 10


def index_page(folder: Path, settings: Settings) -> str:
    words, changes = Words(settings.language, "html"), settings.analyses or {}
    every = {name: Results.open(folder / name) for name in changes}
    files = file_names(results.settings for results in every.values())
    worded = {name: worded_settings(one.settings, words, files) for name, one in every.items()}

    def is_common(key: str) -> bool:
        first, *others = (getattr(results.settings, key) for results in every.values())
        return all(other == first for other in others)

    def is_set(name: str, key: str) -> bool:
        usual = settings.language if key == "language" else getattr(Settings, key)
        return key == "input" or getattr(every[name].settings, key) != usual

    def own(name: str) -> list[WordedSetting]:
        """A default is named too, where the analysis asks for it."""
        asked = (one for one in worded[name] if is_set(name, one.key) or one.key in changes[name])
        return [one for one in asked if not is_common(one.key)]

    analyses = [
        {
            "name": name,
            "link": f"{quote(name)}/report.html",
            "own": own(name),
            "rows": results.n,
            "variables": len(results.variables),
            "percent": results.percent[:_AXES_IN_THE_INDEX].tolist(),
        }
        for name, results in every.items()
    ]
    common = [
        one
        for name in list(every)[:1]
        for one in worded[name]
        if is_common(one.key) and is_set(name, one.key)
    ]
    return render("index.html", words, analyses=analyses, common=common)
