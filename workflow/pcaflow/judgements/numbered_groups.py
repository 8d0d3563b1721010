"""Whether numbers beside the analysis are groups, such as batches, or a quantity, such as ages.

Groups are compared with each other. A quantity is tested as a straight line, which would miss a
second batch that differs from the first and the third.
"""

from collections.abc import Collection

from pcaflow.judgements.evidence import words_of
from pcaflow.judgements.not_a_measurement import names_groups

_MOST_GROUPS = 12
_FEWEST_ROWS_IN_A_GROUP = 2
# No more values than this are groups under any name, such as two ages in a study of mice.
_VERY_FEW = 3
_QUANTITIES = {"age", "ages", "weight", "height", "bmi", "mass", "length", "size", "income", "rin"}


def are_groups(name: str, values: Collection[float], rows: int) -> bool:
    """`values` are the column's different numbers, in so many rows."""
    if len(values) < rows and names_groups(name):
        return True
    if len(values) > _VERY_FEW and _QUANTITIES.intersection(words_of(name)):
        return False
    return len(values) <= min(_MOST_GROUPS, max(rows / _FEWEST_ROWS_IN_A_GROUP, _VERY_FEW))


def in_a_sheet(name: str, values: Collection[float], rows: int) -> bool:
    """There, numbers are a quantity unless they are named as groups, or count 1, 2, 3."""
    if not values or any(value % 1 for value in values) or len(values) == rows:
        return False
    count_up = min(values) in (0, 1) and max(values) - min(values) + 1 == len(values)
    return names_groups(name) or (count_up and len(values) > 2 and are_groups(name, values, rows))
