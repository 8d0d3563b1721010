"""The files of an earlier format that today's definitions would not give."""

import polars as pl

from pcaflow.audit.stored import Stored
from pcaflow.ledger import Role


def _has_unequal_weights(stored: Stored) -> bool:
    if not stored.ledger.named(Role.WEIGHT):
        return False
    weight = pl.col("weight").filter(pl.col("weight") > 0)
    return bool(stored.one("weights", weight.min() < weight.max()))


def outdated(stored: Stored) -> dict[str, str]:
    """Each stored file whose definition has changed for this run, and how."""
    if stored.format > 1:
        return {}
    changed = {}
    if (
        stored.has("outlier_causes")
        and len(stored.variables) > 1
        and stored.one("outlier_causes", (pl.col("statistic") == "t2").any())
    ):
        changed["outlier_causes"] = "shares of T² now run from 0 to 100"
    if stored.has("ellipses") and stored.one("ellipses", pl.col("major").is_not_null().any()):
        changed["ellipses"] = "ellipses now allow for a group's size"
    if _has_unequal_weights(stored):
        for name in ("limits", "outliers", "outlier_causes", "new_rows"):
            changed[name] = "T² and the limits now count each row once"
        if stored.has("ellipses") and stored.one("ellipses", (pl.col("rows") > 1).any()):
            changed.setdefault("ellipses", "centres now count each row once")
    return {name: how for name, how in changed.items() if stored.has(name)}
