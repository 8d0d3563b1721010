"""The ledger and the conventions, in sentences."""

from collections.abc import Iterator
from typing import Any

from pcaflow.views.run import Run
from pcaflow.words import Said, Words

_SKIPPED = ("skip_rows", "title", "units", "comment", "total", "footnote")


def used(run: Run, words: Words) -> Said:
    return words(
        "used",
        rows=words("rows", count=run.n),
        variables=words("variables", count=len(run.variables)),
    )


def _place(run: Run, words: Words, file: str, place: str, number: int) -> Said:
    where = words(place, number=str(number))
    return where if len(run.ledger["inputs"]) == 1 else Said(f"{words.text(file, 200)}, {where}")


def _gaps(run: Run, words: Words, rows: list[dict[str, Any]], total: int, most: int) -> Said:
    place = run.ledger["inputs"][0]["place"]
    shown = [
        words(
            "gap",
            id=words.text(row["id"]),
            place=_place(run, words, row["file"], place, row["line"]),
            names=words.names(row["missing"], 3),
        )
        for row in rows[:most]
    ]
    return words.names(shown, most, total)


def left_out(run: Run, words: Words, most: int) -> list[Said]:
    """Every row, column and line that is not in the analysis, naming up to `most` of a kind."""
    return list(_left_out(run, words, most)) or [words("nothing_left_out")]


def _left_out(run: Run, words: Words, most: int) -> Iterator[Said]:
    ledger, prepared = run.ledger, run.preparation or {}
    if dropped := ledger["rows"]["dropped"]:
        sentence = words(
            "dropped_rows",
            count=dropped,
            rows=_gaps(run, words, ledger["dropped_rows"], dropped, most),
        )
        yield Said(f"{sentence} {words('all_in_rows')}") if dropped > most else sentence
    first = ledger["inputs"][0]
    for key, names in (
        ("left_empty", run.columns_with_role("empty")),
        ("left_constant", run.columns_with_role("constant") + prepared.get("constant", [])),
        (
            "left_excluded",
            run.columns_with_role("excluded") + (ledger["sample_sheet"] or {}).get("excluded", []),
        ),
        ("left_annotation", first.get("annotation_columns")),
        ("left_covariate", run.columns_with_role("covariate")),
        ("left_not_top", prepared.get("not_among_top_variables")),
    ):
        if names:
            yield words(
                key, names=words.names([name or words("first_column") for name in names], most)
            )
    for reason in _SKIPPED:
        lines = [
            words(
                "skipped_line",
                place=_place(run, words, one["file"], "line", line["line"]),
                text=words.text(line["text"], 40),
            )
            for one in ledger["inputs"]
            for line in one["skipped_lines"]
            if line["reason"] == reason and line["text"]
        ]
        if lines:
            yield words(f"left_{reason}", names=words.names(lines, most))
    if first.get("other_sheets"):
        yield words(
            "left_sheets", sheet=first["sheet"], names=words.names(first["other_sheets"], most)
        )


def roles(run: Run, words: Words, most: int) -> Iterator[Said]:
    """What is in the analysis without being an active row or variable."""
    ledger = run.ledger
    if ledger["id"] is not None and "variables_in" not in ledger["inputs"][0]:
        yield words("as_id", name=ledger["id"] or words("first_column"))
    if labels := [label["name"] for label in ledger["labels"]]:
        yield words("as_labels", names=words.names(labels, most))
    if extra := run.columns_with_role("supplementary") + ledger["supplementary_rows"]:
        yield words("as_supplementary", names=words.names(extra, most))
    for name in run.columns_with_role("weight"):
        yield words("as_weights", name=name)


def cautions(run: Run, words: Words, most: int) -> Iterator[Said]:
    """What was read as it stands, and may not be what the user meant."""
    ledger = run.ledger
    if cells := ledger["rows"]["filled_cells"]:
        rows = _gaps(run, words, ledger["filled_rows"], ledger["rows"]["filled"], most)
        yield words(f"filled_{run.settings.missing}", count=cells, rows=rows)
    if ledger["inputs"][0].get("header_line", 0) is None:
        yield words("no_header")
    if sheet := ledger["sample_sheet"]:
        if sheet["rows_not_in_sheet"]:
            yield words(
                "not_in_sheet",
                names=words.names(sheet["ids_not_in_sheet"], most, sheet["rows_not_in_sheet"]),
            )
        if sheet["unused_ids"]:
            yield words("unused_in_sheet", names=words.names(sheet["unused_ids"], most))
    for notice in ledger["notices"]:
        names = words.names(notice.get("names", []), most)
        yield words(f"notice_{notice['kind']}", names=names, column=notice.get("column"))


def treatment(run: Run, words: Words) -> Iterator[Said]:
    """What was done to the numbers, as a paper would state it."""
    settings, rows = run.settings, run.ledger["rows"]
    if rows["dropped"]:
        yield words("method_dropped", count=rows["dropped"])
    if settings.transform:
        steps = [
            step if isinstance(step, str) else words("savgol", **step["savgol"])
            for step in settings.transform
        ]
        yield words("transformed", names=words.names(steps, len(steps)))
    if rows["filled_cells"]:
        yield words(
            f"method_{settings.missing}",
            count=rows["filled_cells"],
            axes=settings.impute_components,
        )
    if (run.preparation or {}).get("not_among_top_variables"):
        yield words("method_top", count=len(run.variables))
    for name in run.columns_with_role("weight"):
        yield words("method_weights", name=name)
    yield words(f"scale_{settings.scale}")
    yield words(f"ddof_{settings.ddof}")


def conventions(run: Run, words: Words) -> list[Said]:
    return [*treatment(run, words), words(f"scores_{run.settings.scores_from}"), words("signs")]
