"""A program with the options of its run, and the file format of `etho test`."""

import shlex
from typing import NamedTuple


class Case(NamedTuple):
    source: str
    options: list[str]

    def with_options(self, *more: str) -> "Case":
        return Case(self.source, [*self.options, *more])


class Outcome(NamedTuple):
    output: str
    status: int


def marked_lines(text: str, mark: str) -> list[str]:
    lines = (line.strip(" \t\r\ufeff") for line in text.split("\n"))
    return [line.removeprefix(mark).removeprefix(" ") for line in lines if line.startswith(mark)]


def read_case(text: str) -> Case:
    return Case(text, shlex.split(" ".join(marked_lines(text, "#>"))))


def expected_output(text: str) -> str:
    return "".join(f"{line}\n" for line in marked_lines(text, "#="))


def write_case(case: Case, output: str) -> str:
    """The marks come last, so that the source keeps its line numbers."""
    source = [line for line in case.source.splitlines() if not line.startswith(("#>", "#="))]
    marks = [f"#> {shlex.join(case.options)}", *(f"#= {line}" for line in output.splitlines())]
    return "\n".join(source + marks) + "\n"
