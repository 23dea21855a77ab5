"""Shared numbers: changes to the world's variables, and requests to take or claim."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from .arithmetic import binary
from .errors import Unsupported
from .state import Agent, Cell
from .values import FLOAT, single


@dataclass
class Request:
    holder: Agent | None
    source: Cell | None
    amount: float
    granted: bool = False
    given_back: bool = False

    def give_back(self) -> None:
        self.given_back = True
        if self.granted and not self.holder.destroyed:
            self.source.set(binary("+", self.source.get(), self.amount))

    def grant(self) -> None:
        self.granted = True
        # A claim can be aborted on the tick of its entry, so that its return overtakes the grant.
        if not self.given_back:
            self.source.set(binary("-", self.source.get(), self.amount))


class Ledger:
    def __init__(self) -> None:
        self.sums: dict[Cell, float] = {}
        self.requests: list[Request] = []

    def change(self, cell: Cell, operator: str, value: Any) -> None:
        if cell.type == FLOAT and operator in ("+", "-"):
            self.sums[cell] = self.sums.get(cell, cell.get()) + (single(value) if operator == "+" else -single(value))
            return
        if cell in self.sums:
            cell.set(self.sums.pop(cell))
        cell.set(binary(operator, cell.get(), value) if operator else value)

    def end_round(self) -> None:
        for cell, total in self.sums.items():
            cell.set(total)
        by_source = defaultdict(list)
        for request in self.requests:
            if request.source and not request.holder.destroyed and request.amount <= request.source.get():
                by_source[request.source].append(request)
        for source, requests in by_source.items():
            if sum(request.amount for request in requests) > source.get():
                raise Unsupported("a `take` or `claim` that the drawn order decides")
            for request in requests:
                request.grant()
        self.sums, self.requests = {}, []
