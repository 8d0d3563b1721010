"""`variables_in: rows`: read a gene-by-sample table as it stands, then turn it."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from pcaflow import capacity
from pcaflow.ingest.roles import id_candidates, plan_columns
from pcaflow.judgements.other_rows import data_blocks, rereading
from pcaflow.ledger import InputFile, Role
from pcaflow.reading.delimited import Delimited
from pcaflow.reading.na_values import NaValues
from pcaflow.reading.names import Matcher, is_heading
from pcaflow.reading.table import Reading, Table, stray_cell
from pcaflow.reading.text import PADDING
from pcaflow.reading.typed import Arrays
from pcaflow.settings import Settings

_COPIES_IN_MEMORY = 4
# The samples' names come from the header, so their column has no name of its own.
_SAMPLES = ""
# Numeric columns that counting programs write beside the samples.
_ANNOTATION = re.compile(
    r"(?i)chr|start|end|strand|width|(gene|transcript|effective)?[_. ]?length|entrez.*"
)
# Rows in which counting programs sum up the reads that they gave to no gene.
_COUNTERS = re.compile(r"__[a-z_]+Qual|__[a-z_]+|N_(unmapped|multimapping|noFeature|ambiguous)")


def _numbers_name_the_rows(table: Table) -> bool:
    """Whether a numeric first column holds wavelengths or gene numbers, and no sample."""
    if is_heading(table.names[0]) or table.names[0].lower().startswith("entrez"):
        return True
    rows = table.layout.sample if isinstance(table, Delimited) else []
    cells = pl.Series([row.cells[0].replace(",", ".") for row in rows], dtype=pl.String)
    values = cells.cast(pl.Float64, strict=False).to_numpy()
    steps = np.diff(values)
    in_order = len(values) >= 8 and ((steps > 0).all() or (steps < 0).all())
    # Counts repeat, and ids do not.
    return bool(in_order or (len(set(values)) == len(values) >= 200 and (values % 1 == 0).all()))


class Transposed(Arrays):
    place = "column"
    _is_private = True

    @rereading
    def __init__(self, table: Table, settings: Settings) -> None:
        in_header = Matcher(table.names, table.file)
        excluded = tuple(name for name in settings.exclude if in_header.find(name))
        annotations = tuple(filter(_ANNOTATION.fullmatch, table.names))
        upright = Settings(id=settings.id, exclude=excluded, labels=annotations)
        columns = plan_columns(table, upright, {}, ())
        names_at = next(map(columns.index, id_candidates(columns, upright)), None)
        if names_at is None and settings.id is None and _numbers_name_the_rows(table):
            names_at = 0
        samples = {
            j: c.style for j, c in enumerate(columns) if c.role == Role.ACTIVE and j != names_at
        }
        cells = table.estimated_rows() * len(samples)
        capacity.check_memory(
            f"Turning {table.file}", 8 * cells * _COPIES_IN_MEMORY, "Keep fewer rows."
        )

        reading = Reading(
            samples,
            [] if names_at is None else [names_at],
            NaValues(settings.na_values, table.names),
            rows_are_variables=True,
        )
        blocks = list(data_blocks(table, reading, settings))
        for j in samples:
            if reading.strays.get(j):
                line, cell = reading.strays[j][0]
                raise stray_cell(
                    table.file,
                    table.place,
                    line,
                    table.names[j],
                    cell,
                    "`exclude` the column if it is not a sample",
                )
        self.variable_lines = np.concatenate([block.lines for block in blocks])
        capacity.check_columns(f"{table.file}, turned,", len(self.variable_lines))
        given = [name for block in blocks for name in block.texts[0]] if reading.texts else []
        names = [
            name or f"V{i + 1}" for i, name in enumerate(given or [""] * len(self.variable_lines))
        ]

        # Rows of text under the header, such as each sample's group, are labels.
        notes = table.layout.below_header if isinstance(table, Delimited) else []
        note_names = [
            row.cells[names_at or 0].strip(PADDING) or f"line {row.line}" for row in notes
        ]
        texts = [pl.Series([table.names[j] for j in samples], dtype=pl.String)]
        texts += [pl.Series([[*row.cells, ""][j].strip(PADDING) for j in samples]) for row in notes]
        numbers = np.empty((len(samples), len(names)), order="F")
        end = len(names)
        while blocks:  # each is freed once it is copied
            turned = blocks.pop().numbers.T
            numbers[:, end - turned.shape[1] : end] = turned
            end -= turned.shape[1]
        super().__init__(table.file, [_SAMPLES, *note_names, *names], texts, numbers)

        self._lines = np.array(list(samples), dtype=np.intp) + 1
        self.skipped = [line for line in table.skipped if line.reason != "units"]
        self.blank_lines = table.blank_lines
        self._described = replace(
            reading.described(table),
            place=self.place,
            variables_in="rows",
            names_column=None if names_at is None else table.names[names_at],
            annotation_columns=[
                c.name for j, c in enumerate(columns) if j not in samples and j != names_at
            ],
        )
        # A name in `exclude` may be a column of the file, a variable, or both.
        variables = Matcher(self.names, table.file)
        kept = (name for name in settings.exclude if name not in excluded or variables.find(name))
        self.exclude = (*kept, *filter(_COUNTERS.fullmatch, names))

    def described(self) -> InputFile:
        return self._described

    def where_named(self, column: int) -> str:
        index = column - len(self._texts)
        return f"line {self.variable_lines[index]}" if index >= 0 else "the header"
