"""Makes a case smaller while it still shows a problem."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from .cases import Case

Test = Callable[[Case], bool]


def nesting(line: str) -> int:
    code = re.sub(r'"(\\.|[^"\\])*"|#.*', "", line)
    return code.count("{") - code.count("}")


def shorter_at(lines: list[str], start: int) -> Iterator[list[str]]:
    """Without the statement, or the `else` part, that starts on this line; then with its body in its place."""
    before, line = lines[:start], lines[start].strip()
    continues = line.startswith("}")
    if continues and not line.endswith("{"):
        return
    depths = accumulate(map(nesting, lines[start:]), initial=int(continues))
    end = next((start + length for length, depth in enumerate(depths) if length and depth <= 0), len(lines))
    yield before + lines[end - continues :]
    if not continues and end > start + 1:
        edge = lines[start].removesuffix(line) + "}"
        body_end = next((place for place in range(start + 1, end) if lines[place].startswith(edge)), end - 1)
        yield before + lines[start + 1 : body_end] + lines[end:]


def fewer_lines(case: Case, still_fails: Test) -> Case:
    lines, start = case.source.splitlines(), 0
    while start < len(lines):
        for candidate in shorter_at(lines, start):
            smaller = Case("\n".join(candidate) + "\n", case.options)
            if still_fails(smaller):
                case, lines = smaller, candidate
                break
        else:
            start += 1
    return case


def smaller_options(options: list[str]) -> Iterator[list[str]]:
    for place, name in enumerate(options):
        before, after = options[:place], options[place + 2 :]
        if name in ("--send", "--dump"):
            yield before + after
        elif name in ("--ticks", "--spawn"):
            prefix, equals, digits = options[place + 1].rpartition("=")
            number = int(digits)
            for less in sorted({1, 3, number // 2, number * 3 // 4, number - 1}):
                if 0 < less < number:
                    yield [*before, name, f"{prefix}{equals}{less}", *after]


def smaller_run(case: Case, still_fails: Test) -> Case:
    while smaller := next(
        filter(still_fails, (Case(case.source, each) for each in smaller_options(case.options))), None
    ):
        case = smaller
    return case


def shrink(case: Case, still_fails: Test) -> Case:
    while (smaller := fewer_lines(smaller_run(case, still_fails), still_fails)) != case:
        case = smaller
    return case
