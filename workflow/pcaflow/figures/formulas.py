"""Each step's title and formula, as the settings make them. Figures and the lesson share them."""

from pcaflow import files
from pcaflow.files import StoredFile
from pcaflow.results import Results
from pcaflow.words import Escaped, Words


def formula(results: Results, words: Words, file: StoredFile) -> str:
    settings = results.settings
    if file == files.STANDARDIZED and settings.scale is not True:
        return "Y = Xc / √σ" if settings.scale else "Y = Xc"
    if file == files.NORMALIZED:
        return f"Z = Y / √d = Y / √{words.number(results.d, 0)}"
    if file == files.SCORES:
        matrix = "Y" if settings.scores_from == "standardized" else "Z"
        return f"{words('l_scores_title').lower()} = {matrix}·V"
    if file == files.LOADINGS:
        return f"{words('f_loadings').lower()} = V·√λ"
    if file == files.CORRELATION and not settings.weights:
        return "R = ZᵀZ"
    return file.formula.replace("mean", words("p_mean"))


def step_title(results: Results, words: Words, file: StoredFile) -> Escaped:
    if file == files.STANDARDIZED:
        return words(f"f_standardized_{results.settings.scale}")
    return words(f"f_{file.name}")
