"""The names that people give to rows of totals and other statistics, in several languages."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import NamedTuple


class Statistic(StrEnum):
    SUM = auto()
    MEAN = auto()
    MEDIAN = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    RANGE = auto()
    LOWER_QUARTILE = auto()
    UPPER_QUARTILE = auto()
    DEVIATION = auto()
    VARIANCE = auto()
    STANDARD_ERROR = auto()
    VARIATION = auto()
    COUNT = auto()
    OTHER = auto()  # one that pcaflow does not work out


class Use(Enum):
    """How else a name is used."""

    SUMMARY_ONLY = auto()  # Subtotal, Median
    SOMETIMES_DATA = auto()  # the firm Total, the grade Average
    EVERYDAY = auto()  # Max, the state SD, the element N


class SummaryName(NamedTuple):
    word: str
    statistic: Statistic
    use: Use
    rest: str = ""  # the "north" of "Total North"


# For each statistic, its names in the order of `Use`.
_NAMES = {
    Statistic.SUM: (
        "subtotal, sub total, subtotals, grand total, totals, column total, total général, totaux, "
        "sous total, gesamt, insgesamt, gesamtsumme, gesamtergebnis, zwischensumme, summe, "
        "total general, total geral, totales, totale, subtotale, totale complessivo, totaal, "
        "subtotaal, eindtotaal, totalt, i alt, yhteensä, razem, ogółem, celkem, összesen, toplam, "
        "итого, всего, сумма, σύνολο, 合计, 总计, 小计, 合計, 総計, 小計, 합계, world, worldwide",
        "total, sum, sums, somme, suma, soma, somma, summa, overall, all, combined, ensemble, "
        "monde, welt, mundo, global, σ, ∑",
        "tot, som",
    ),
    Statistic.MEAN: (
        "mean, means, grand mean, arithmetic mean, mittelwert, durchschnitt, promedio, gemiddelde, "
        "medelvärde, keskiarvo, średnia, průměr, ortalama, среднее, 平均, 平均值, 平均値, 평균",
        "average, averages, avg, moyenne, moy",
        "media, mittel, ave, av, mw, m",
    ),
    Statistic.MEDIAN: (
        "median, médiane, mediana, mediaan, медиана, 中位数, 中央値",
        "",
        "med, mdn, 50%, q2, p50",
    ),
    Statistic.MINIMUM: (
        "最小值, 最小値",
        "minimum, mínimo, минимум",
        "min, mini, lowest, smallest, мин",
    ),
    Statistic.MAXIMUM: (
        "最大值, 最大値",
        "maximum, máximo, massimo, максимум",
        "max, maxi, highest, largest, макс",
    ),
    Statistic.RANGE: ("", "étendue, spannweite", "range, rango"),
    Statistic.LOWER_QUARTILE: ("1st qu, 1st quartile, lower quartile", "", "25%, q1, p25"),
    Statistic.UPPER_QUARTILE: ("3rd qu, 3rd quartile, upper quartile", "", "75%, q3, p75"),
    Statistic.DEVIATION: (
        "standard deviation, std deviation, std dev, st dev, stdev, stddev, stdevp, écart type, "
        "ecartype, standardabweichung, stabw, desviación estándar, desviación típica, desv est, "
        "desvio padrão, deviazione standard, dev st, standaardafwijking, odchylenie standardowe, "
        "стандартное отклонение, 标准差, 標準偏差",
        "",
        "sd, s d, std, sigma, et, de, dp, ds",
    ),
    Statistic.VARIANCE: ("", "variance, varianz, varianza, variância", "var"),
    Statistic.STANDARD_ERROR: (
        "standard error, std error, std err, stderr, erreur type, standardfehler, error estándar",
        "",
        "se, s e, sem",
    ),
    Statistic.VARIATION: (
        "coefficient of variation, coefficient de variation",
        "rsd, %rsd, rsd%, %cv, cv%",
        "cv",
    ),
    Statistic.COUNT: ("valid n", "count, effectif, anzahl, recuento", "n, nb, nobs, obs, number"),
    Statistic.OTHER: (
        "skewness, kurtosis, geometric mean, geomean, weighted mean, weighted average, "
        "interquartile range, confidence level, 95% ci",
        "iqr, skew, null count",
        "mode, mad, missing, unique, lsd",
    ),
}
_TOKEN = re.compile(r"%?[^\W_]+%?|∑")
_ACCENT = re.compile("[\u0300-\u036f]")
# A longer text is a sentence or a title.
_MOST_WORDS = 6


def words_of(text: str) -> tuple[str, ...]:
    """Without letter case, accents or punctuation."""
    return tuple(_TOKEN.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))))


_BY_WORDS = {
    words_of(word): SummaryName(word, statistic, use)
    for statistic, lists in _NAMES.items()
    for use, names in zip(Use, lists, strict=True)
    for word in filter(None, names.split(", "))
}
_FIRST_WORDS = {words[0] for words in _BY_WORDS}
# Beside other words these begin ordinary names, and no summary's.
_SHORTEST_WITH_A_REST = 3


@lru_cache(maxsize=4096)
def summary_name(cell: str) -> SummaryName | None:
    """What a cell such as `Std. Dev.`, `Total North` or `Group mean` says that its row is."""
    words = words_of(cell)
    if words in _BY_WORDS or len(words) > _MOST_WORDS:
        return _BY_WORDS.get(words)
    for length in range(len(words) - 1, 0, -1):
        for part, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
            name = _BY_WORDS.get(part)
            if name and (len(name.word) >= _SHORTEST_WITH_A_REST or name.word == "sd"):
                # "Total protein" and "mean radius" are data more often than not.
                use = name.use if name.word.startswith(("sub", "sous")) else Use.EVERYDAY
                return name._replace(use=use, rest=" ".join(rest))
    return None


def summary_names(cells: Iterable[str]) -> dict[str, SummaryName]:
    """Those among many cells that name a summary. Most columns have none, which one look shows."""
    distinct = set(cells)
    if _FIRST_WORDS.isdisjoint(words_of("\n".join(distinct))):
        return {}
    return {cell: name for cell in distinct if (name := summary_name(cell))}
