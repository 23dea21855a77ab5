"""How a statement runs.

An entry of a statement is a generator: it yields while running, returns whether it succeeded, and is aborted by
having `Abort` thrown into it. A statement that cannot keep running is a plain function.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress

from .errors import Fault
from .parse_expressions import Node
from .state import Scope

Run = Generator[None, None, bool]
Meaning = Callable[[Node, Scope], Run | bool | None]
MEANINGS: dict[str, Meaning] = {}


class Abort(Exception):
    pass


class Break(Exception):
    pass


def statement(*forms: str) -> Callable[[Meaning], Meaning]:
    """Registers what a form means. A plain function that returns nothing has succeeded."""

    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(forms, meaning))
        return meaning

    return register


def run(node: Node | None, scope: Scope, if_absent: bool = True) -> Run:
    if node is None:
        return if_absent
    try:
        outcome = MEANINGS[node.form](node, scope)
        if outcome is None or isinstance(outcome, bool):
            return outcome is not False
        return (yield from outcome)
    except Fault:
        scope.world.had_faults = True
        return False


class Task:
    """A child that its parent ticks by hand. After an ending or an abort, a tick enters it again."""

    def __init__(self, node: Node, scope: Scope) -> None:
        self.node = node
        self.scope = scope
        self.running: Run | None = None
        self.result: bool | None = None

    def tick(self) -> bool | None:
        entry, self.running, self.result = self.running or run(self.node, self.scope), None, None
        try:
            next(entry)
            self.running = entry
        except StopIteration as ending:
            self.result = ending.value
        return self.result

    def abort(self) -> None:
        entry, self.running, self.result = self.running, None, None
        if entry:
            with suppress(Abort):
                entry.throw(Abort())


@contextmanager
def afterwards(action: Callable[[], object]) -> Iterator[None]:
    """Acts however the statement ends, but not when Python discards it at the end of a run."""
    try:
        yield
    except (Abort, Break, Fault):
        action()
        raise
    action()


@contextmanager
def children(nodes: list[Node], scope: Scope) -> Iterator[list[Task]]:
    """Tasks, of which those still running are aborted in source order when the parent ends."""
    tasks = [Task(node, scope) for node in nodes]
    with afterwards(lambda: abort_all(tasks)):
        yield tasks


def abort_all(tasks: list[Task], but: Task | None = None) -> None:
    for task in tasks:
        if task is not but:
            task.abort()
