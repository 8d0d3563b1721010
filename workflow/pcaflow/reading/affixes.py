"""What people write beside a number: a flag, a unit, a margin of error.

The same shapes make labels, such as `12 B` or `3 kg`, so the whole column decides.
"""

import polars as pl

# A footnote's sign, a letter in brackets, or the letters with which Eurostat marks a value as
# provisional, estimated and so on.
FLAG = r"\s*(?:[*†‡]+|\([a-z]{1,2}\)|\[[a-z]{1,2}\])|\s+[bcdefinprsuz]{1,3}"
_NOT_FLAGS = r"[0-9]\s+(?:[npuz]s|[np]?u|in|sec|psi|deg|pcs?|ppb|bps|eur|usd|per|rep|bis)$"
_NUMBER = r"[-+−]?[0-9]+(?:[.,][0-9]{3})*(?:[.,][0-9]+)?"
_CURRENCY = r"[A-Z]{3} |[A-Z]{1,2}\p{Sc} ?"
_UNIT = r" ?[\p{L}°][\p{L}°/²³%]{0,6}"
_REMARK = r" ?(?:[±(\[×]|\+/?-).*|\+"
_AFFIXED = (
    rf"^(?<before>{_CURRENCY})?(?<number>{_NUMBER})(?:(?<unit>{_UNIT})|(?<remark>{_REMARK}))?$"
)
# Fewer values than this do not show whether they repeat, as groups do.
_ENOUGH_VALUES = 5
# Rounded measurements repeat too, but they take more values than a label has groups.
_MANY_VALUES = 20
_MOST_UNITS = 4


def flags(cells: pl.Series) -> pl.Series:
    """Each cell's flag, or null."""
    found = cells.str.extract(rf"[0-9%:]({FLAG})$").str.strip_chars()
    return found.set(cells.str.contains(_NOT_FLAGS).fill_null(False), None)


def without_flags(cells: pl.Series) -> pl.Series:
    if not cells.str.contains(rf"[0-9%:](?:{FLAG})$").any():
        return cells
    return cells.zip_with(flags(cells).is_null(), cells.str.replace(rf"(?:{FLAG})$", ""))


def split(cells: pl.Series) -> pl.DataFrame:
    """Each cell's `number`, `unit` and `remark`. Null where it has none."""
    parts = without_flags(cells).str.extract_groups(_AFFIXED).struct.unnest()
    return parts.select("number", "remark", unit=pl.coalesce("before", "unit").str.strip_chars())


def only_unit(parts: pl.DataFrame) -> str:
    """The unit of a column that has just one, in most of its cells."""
    units = parts["unit"].drop_nulls()
    return units[0] if units.n_unique() == 1 and 2 * len(units) > len(parts) else ""


def vary(numbers: pl.Series) -> bool:
    """Whether these numbers differ from row to row, as measurements do and groups do not."""
    different = numbers.drop_nulls().n_unique()
    return different >= _MANY_VALUES or (
        different >= _ENOUGH_VALUES and 3 * different > 2 * len(numbers)
    )


def are_measurements(parts: pl.DataFrame) -> bool:
    """Whether most cells hold decimals that vary, in a few units. `1.1 Food` is a heading."""
    affixed = parts.filter(pl.any_horizontal(pl.col("unit", "remark").is_not_null()))
    precise = affixed.filter(
        pl.col("number").str.contains("[.,]") | pl.col("remark").str.contains("±|/-")
    )
    return (
        2 * len(precise) > len(parts)
        and vary(parts["number"])
        and parts["unit"].drop_nulls().n_unique() <= _MOST_UNITS
    )
