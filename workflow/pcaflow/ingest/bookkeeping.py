"""Make the ledger from the survey and each table's account of its rows."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce

import polars as pl

from pcaflow.errors import InputError, quoted
from pcaflow.ingest import notices
from pcaflow.ingest.parse import Parsed
from pcaflow.ingest.sample_sheet import SampleSheet
from pcaflow.ingest.select import LISTED, Account, merged_groups
from pcaflow.ingest.survey import Survey
from pcaflow.ledger import Label, Ledger, RowCounts, SampleSheetEntry


def _refuse_repeated(ids: list[str], file: str, needed_by: str) -> None:
    for name, count in Counter(ids).items():
        if count > 1:
            raise InputError(
                f"{file}: {count} rows have the id {quoted(name)}, and `{needed_by}` needs it to "
                "name one. Make the ids differ, or set `id` to another column."
            )


def _sheet_entry(sheet: SampleSheet, accounts: Sequence[Account], file: str) -> SampleSheetEntry:
    matched = [name for account in accounts for name in account.in_sheet]
    absent = [name for account in accounts for name in account.not_in_sheet][:LISTED]
    if not matched:
        raise sheet.refuse_no_match(absent)
    _refuse_repeated(matched, file, "sample_sheet")
    return SampleSheetEntry(
        file=sheet.file,
        id=sheet.key_name,
        labels=[column.name for column in sheet.columns if column.dtype == pl.String],
        covariates=[column.name for column in sheet.columns if column.dtype != pl.String],
        excluded=sheet.excluded_names,
        unused_ids=sheet.ids.filter(~sheet.ids.is_in(matched)).to_list(),
        rows_not_in_sheet=sum(account.not_in_sheet_count for account in accounts),
        ids_not_in_sheet=absent,
    )


def _row_counts(survey: Survey, accounts: Sequence[Account]) -> RowCounts:
    read, weight = survey.rows_before[-1], sum(account.weight for account in accounts)
    return RowCounts(
        read=read,
        active=survey.active_rows,
        supplementary=survey.usable_rows - survey.active_rows,
        dropped=read - survey.usable_rows,
        weight=weight,
        effective=round(weight**2 / sum(account.weight_squares for account in accounts), 6),
        filled=sum(account.filled_rows for account in accounts),
        filled_cells=sum(account.filled_cells for account in accounts),
    )


def make_ledger(
    survey: Survey, shards: Sequence[Parsed], accounts: Sequence[Account], sheet: SampleSheet | None
) -> Ledger:
    supplementary = [name for account in accounts for name in account.supplementary]
    _refuse_repeated(supplementary, shards[0].file, "supplementary_rows")
    incomplete = [row for account in accounts for row in account.incomplete][:LISTED]
    labels, found = [], [*survey.notices, *(sheet.notices if sheet else ())]
    spellings = survey.spellings | (sheet.spellings if sheet else {})
    for name in accounts[0].groups:
        groups = reduce(merged_groups, (account.groups[name] for account in accounts))
        labels.append(Label(name, groups and dict(sorted(groups.items())), spellings.get(name)))
        found += notices.about_label(labels[-1])
    return Ledger(
        inputs=[shard.source for shard in shards],
        id=survey.id,
        rows=_row_counts(survey, accounts),
        columns=survey.columns,
        dropped_rows=[row for row in incomplete if row.role == "dropped"],
        filled_rows=[row for row in incomplete if row.role != "dropped"],
        supplementary_rows=supplementary,
        labels=labels,
        sample_sheet=_sheet_entry(sheet, accounts, shards[0].file) if sheet else None,
        notices=found,
    )
