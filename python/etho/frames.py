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


def columns(name: str, values: NDArray[Any], variable: Variable | None = None) -> dict[str, Any]:
    """A vector has a column for each part, as `pos.x`. An enum is categorical, and `none` is missing."""
    import pandas

    sort = variable.sort if variable and not variable.capacity else None
    if variable and sort is Sort.ENUM:
        return {name: pandas.Categorical.from_codes(np.array(values), pandas.Index(variable.members))}
    if sort is Sort.AGENT:
        return {name: pandas.arrays.IntegerArray(np.array(values), np.asarray(values == NO_ID))}
    if values.ndim == 2 and values.shape[1] in (2, 3):
        return {f"{name}.{part}": np.array(each) for part, each in zip("xyz", values.T, strict=False)}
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
    rows = []
    for result in results:
        own = {"individual": result.individual} if result.individual is not None else {}
        own_columns = {**own, "seed": result.seed}
        row = {(f"parameter.{k}" if k in own_columns else k): v for k, v in result.parameters.items()} | own_columns
        values = result.value if isinstance(result.value, Mapping) else {"value": result.value}
        rows.append(row | {(f"value.{k}" if k in settings or k in own_columns else k): v for k, v in values.items()})
    return pandas.DataFrame(rows).rename_axis("trial")
