"""Source text to tokens, and a cursor over them."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from .errors import BadProgram

T = TypeVar("T")

TOKEN = re.compile(
    r"""(?P<blank>[ \t\r\ufeff]+|\#[^\n]*)
      | (?P<newline>\n)
      | (?P<time>\d+(?:\.\d+)?m?s\b)
      | (?P<number>\d+(?:\.\d+)?(?:e[-+]?\d+)?)
      | (?P<word>\w+)
      | (?P<text>"(?:\\.|\{[^{}\n]*\}|[^"\\{\n])*")
      | (?P<symbol>->|\.\.|//|<<|>>|[-+*/=!<>]=|[-+*/%&|^<>=(){}\[\],:;.])""",
    re.VERBOSE,
)


class Token(NamedTuple):
    sort: str
    text: str
    line: int


def tokenize(source: str) -> list[Token]:
    tokens, position, line, depth = [], 0, 1, 0
    while position < len(source):
        match = TOKEN.match(source, position)
        if not match:
            raise BadProgram(f"line {line}: stray {source[position]!r}")
        sort, text, position = match.lastgroup, match.group(), match.end()
        depth += (text in ("(", "[")) - (text in (")", "]"))
        if sort != "blank" and not (sort == "newline" and depth):
            tokens.append(Token(sort, text, line))
        line += sort == "newline"
    return [*tokens, Token("end", "", line)]


class Cursor:
    def __init__(self, source: str) -> None:
        self.tokens = tokenize(source)
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def at(self, *texts: str) -> bool:
        return self.peek().text in texts

    def take(self) -> str:
        self.position += 1
        return self.peek(-1).text

    def accept(self, *texts: str) -> str | None:
        return self.take() if self.at(*texts) else None

    def accept_after_lines(self, text: str) -> bool:
        start = self.position
        self.skip_lines()
        if self.accept(text):
            return True
        self.position = start
        return False

    def skip_lines(self) -> None:
        while self.accept("\n"):
            pass

    def error(self, wanted: str) -> BadProgram:
        return BadProgram(f"line {self.peek().line}: expected {wanted}, not {self.peek().text!r}")

    def expect(self, *texts: str) -> str:
        if not self.at(*texts):
            raise self.error(" or ".join(texts))
        return self.take()

    def word(self) -> str:
        if self.peek().sort != "word":
            raise self.error("a name")
        return self.take()

    def commas(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            self.skip_lines()
            items.append(item())
        return items

    def bracketed(self, item: Callable[[], T], opener: str = "(", closer: str = ")") -> list[T]:
        """A list in brackets, which may be empty or left out."""
        if not self.accept(opener):
            return []
        items = [] if self.at(closer) else self.commas(item)
        self.expect(closer)
        return items

    def lines(self, item: Callable[[], T], closer: str) -> list[T]:
        items = []
        while self.accept(closer) is None:
            if not self.accept("\n", ";"):
                items.append(item())
        return items

    def braced(self, item: Callable[[], T]) -> list[T]:
        self.expect("{")
        return self.lines(item, "}")
