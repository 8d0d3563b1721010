"""The stages of ingest as separate jobs, for several tables read as one."""

from contextlib import ExitStack

from pcaflow import files
from pcaflow.ingest import driver
from pcaflow.ingest.bookkeeping import make_ledger
from pcaflow.ingest.parse import Parsed
from pcaflow.ingest.select import Account, Selector
from pcaflow.ingest.stored_cells import Cells, scratch_cells
from pcaflow.ingest.survey import Survey
from pcaflow.reading.table import Table
from pcaflow.results import Results
from pcaflow.steps.ingest import open_input, row_wise_outputs
from pcaflow.store.disk import read_json


def _parsed(results: Results) -> list[Parsed]:
    return [Parsed.from_record(read_json(path)) for path in results.paths(files.PARSED_COUNTS)]


def _cells(results: Results) -> list[Cells]:
    return list(map(Cells, results.paths(files.PARSED_NUMBERS), results.paths(files.PARSED_OTHERS)))


def parse(results: Results, table: str) -> None:
    cells = Cells(results.place(files.PARSED_NUMBERS), results.place(files.PARSED_OTHERS))
    parsed = driver.parse_into(cells, open_input(table, results.settings), results.settings)
    results.write_record(files.PARSED_COUNTS, parsed.as_record())


def survey(results: Results) -> None:
    shards, parsed_again = _parsed(results), set[int]()
    with ExitStack() as scratch:

        def reopen(index: int) -> tuple[Table, Cells]:
            parsed_again.add(index)
            room = scratch_cells(results.place(files.SURVEY), f"-{index}")
            return open_input(shards[index].file, results.settings), scratch.enter_context(room)

        decided = driver.survey_all(shards, _cells(results), reopen, results.settings)
    record = {
        "survey": decided.as_record(),
        "files": [shard.file for shard in shards],
        "parsed_again": sorted(parsed_again),
    }
    results.write_record(files.SURVEY, record)


def select(results: Results) -> None:
    settings, record = results.settings, results.record(files.SURVEY)
    (parsed,), (cells,) = _parsed(results), _cells(results)
    decided, index = Survey.from_record(record["survey"]), record["files"].index(parsed.file)
    with scratch_cells(results.place(files.ACCOUNT), f"-{index}") as scratch:
        if index in record["parsed_again"]:  # the whole table overturned what this file suggested
            cells, table = scratch, open_input(parsed.file, settings)
            parsed = driver.parse_into(cells, table, settings, decided.imposed)
        selector = Selector(
            decided, index, parsed, settings, driver.sample_sheet(decided, settings)
        )
        outputs = row_wise_outputs(results)
        with driver.selected(selector, cells, outputs, are_scratch=False) as account:
            results.write_record(files.ACCOUNT, vars(account))


def ledger(results: Results) -> None:
    decided = Survey.from_record(results.record(files.SURVEY)["survey"])
    accounts = [Account.from_record(read_json(path)) for path in results.paths(files.ACCOUNT)]
    sheet = driver.sample_sheet(decided, results.settings)
    made = make_ledger(decided, _parsed(results), accounts, sheet, results.settings)
    results.write_record(files.LEDGER, made.as_record())
