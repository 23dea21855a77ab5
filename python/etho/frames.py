"""Agents and results as pandas tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .extras import require
from .values import NO_ID, Sort, Variable

if TYPE_CHECKING:
    import pandas

    from .groups import Group
    from .sweeps.sweep import Sweep

_MOST_PARTS = 16  # A longer array is likely to have an item for each agent, and stays in one cell.


def columns(name: str, values: NDArray[Any], variable: Variable | None = None) -> dict[str, Any]:
    """A vector has a column for each part, as `pos.x`; so have a dict and a short array. An enum is categorical."""
    import pandas

    sort = variable.sort if variable and not variable.capacity else None
    if variable and sort is Sort.ENUM:
        return {name: pandas.Categorical.from_codes(np.array(values), pandas.Index(variable.members))}
    if sort is Sort.AGENT:
        return {name: pandas.arrays.IntegerArray(np.array(values), np.asarray(values == NO_ID))}
    if values.ndim == 2 and 0 < values.shape[1] <= _MOST_PARTS:
        parts = "xyz" if values.shape[1] in (2, 3) and values.dtype.kind == "f" else range(_MOST_PARTS)
        return {f"{name}.{part}": np.array(each) for part, each in zip(parts, values.T, strict=False)}
    if values.dtype.kind == "O" and len(values) and all(isinstance(each, Mapping) for each in values):
        return {f"{name}.{key}": each.to_numpy() for key, each in pandas.DataFrame(list(values)).items()}
    return {name: np.array(values) if values.ndim == 1 else list(values)}


def to_pandas(agents: Group) -> pandas.DataFrame:
    require("pandas", "to_pandas")
    import pandas

    table: dict[str, Any] = {}
    for name, variable in agents.variables.items():
        table |= columns(name, agents[name], variable)
    return pandas.DataFrame(table, index=pandas.Index(agents.ids, name="id"))


def kinds_frame(kinds: Mapping[str, Group]) -> pandas.DataFrame:
    """A variable that is itself called `kind` has the column `Owner.kind`."""
    require("pandas", "to_pandas")
    import pandas

    tables = []
    for name, agents in kinds.items():
        table = to_pandas(agents).rename(columns={"kind": f"{name}.kind"})
        table.insert(0, "kind", pandas.Series(name, table.index, pandas.CategoricalDtype(list(kinds))))
        tables.append(table)
    filled = [table for table in tables if len(table)] or tables
    return pandas.concat(filled).sort_index() if filled else pandas.DataFrame(columns=["kind"]).rename_axis("id")


def results_frame(sweep: Sweep[Any]) -> pandas.DataFrame:
    require("pandas", "to_pandas")
    import pandas

    results = sweep.results()
    settings = {name for result in results for name in result.parameters}
    tables = {result.index: table for result in results if (table := _as_table(result.value)) is not None}
    rows = []
    for result in results:
        own = {"individual": result.individual} if result.individual is not None else {}
        own_columns = {**own, "seed": result.seed}
        row = {(f"parameter.{k}" if k in own_columns else k): v for k, v in result.parameters.items()} | own_columns
        values = result.value if isinstance(result.value, Mapping) else {"value": result.value}
        if result.index not in tables:
            row |= {(f"value.{k}" if k in settings or k in own_columns else k): v for k, v in values.items()}
        rows.append(row)
    trials = pandas.DataFrame(rows).rename_axis("trial")
    if not tables:
        return trials
    long = pandas.concat(tables, names=["trial"]).rename(columns={name: f"value.{name}" for name in trials.columns})
    return trials.join(long, how="right")


def _as_table(value: Any) -> pandas.DataFrame | None:
    import pandas

    if isinstance(value, pandas.Series):
        return value.to_frame("value" if value.name is None else value.name)
    table = value.to_pandas() if hasattr(value, "to_pandas") else value
    return table if isinstance(table, pandas.DataFrame) else None
