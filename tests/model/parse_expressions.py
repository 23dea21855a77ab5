"""The syntax of types, expressions and durations."""

import re
from fractions import Fraction
from typing import Any

from .tokens import Cursor
from .values import DecimalLiteral, Type, wrap

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
LEVELS = [
    ("or",),
    ("and",),
    COMPARISONS,
    ("|",),
    ("^",),
    ("&",),
    ("<<", ">>"),
    ("+", "-"),
    ("*", "/", "//", "%"),
]
LITERALS = {"true": True, "false": False, "none": None}
ESCAPES = {"n": "\n", "t": "\t"}


class Node:
    """A piece of syntax: its `form` says which other attributes it has."""

    def __init__(self, form: str, **parts: Any) -> None:
        self.form = form
        self.__dict__.update(parts)


Arguments = list[tuple[str | None, Node]]


def literal(value: Any) -> Node:
    return Node("literal", value=value)


def text_piece(piece: str) -> Node:
    if piece.startswith("{"):
        return ExpressionParser(piece[1:-1]).expression()
    return literal(ESCAPES.get(piece[1], piece[1]) if piece.startswith("\\") else piece)


class ExpressionParser(Cursor):
    def type(self) -> Type:
        name = self.word()
        if name != "list":
            return Type(name)
        self.expect("<")
        item = self.type()
        self.expect(",")
        capacity = int(self.take())
        self.expect(">")
        return Type(name, item, capacity)

    def expression(self) -> Node:
        self.skip_lines()
        if not self.accept("if"):
            return self.binary(0)
        test = self.expression()
        self.expect("then")
        chosen = self.expression()
        self.expect("else")
        return Node("conditional", test=test, sides=(chosen, self.expression()))

    def binary(self, level: int) -> Node:
        if level == len(LEVELS):
            return self.unary()
        comparing = LEVELS[level] is COMPARISONS
        if comparing and self.accept("not"):
            return Node("not", operand=self.binary(level))
        left = self.binary(level + 1)
        if comparing and self.at("is", "has"):
            return Node(self.take(), operand=left, name=self.word())
        while operator := self.accept(*LEVELS[level]):
            self.skip_lines()
            form = operator if operator in ("and", "or") else "binary"
            left = Node(form, operator=operator, sides=(left, self.binary(level + 1)))
        return left

    def unary(self) -> Node:
        if self.accept("-"):
            return Node("negate", operand=self.unary())
        node = self.primary()
        while opener := self.accept(".", "["):
            if opener == ".":
                node = Node("field", operand=node, name=self.word())
            else:
                node = Node("index", operand=node, index=self.expression())
                self.expect("]")
        return node

    def primary(self) -> Node:
        sort = self.peek().sort
        if sort == "number":
            digits = self.take()
            return literal(wrap(int(digits)) if digits.isdigit() else DecimalLiteral(float(digits)))
        if sort == "text":
            pieces = re.findall(r"\\.|\{[^}]*\}|[^\\{]+", self.take()[1:-1])
            return Node("text", pieces=[text_piece(piece) for piece in pieces])
        if self.at("["):
            return Node("list", items=self.bracketed(self.expression, "[", "]"))
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        name = self.word()
        if name in LITERALS:
            return literal(LITERALS[name])
        if self.at("("):
            return Node("apply", name=name, arguments=self.arguments())
        return Node("name", name=name)

    def label(self) -> str | None:
        if self.peek(1).text != ":":
            return None
        name = self.word()
        self.expect(":")
        return name

    def arguments(self) -> Arguments:
        return self.bracketed(lambda: (self.label(), self.expression()))

    def duration(self) -> Node:
        if self.peek().sort == "time":
            text = self.take()
            seconds = Fraction(text.rstrip("ms")) / (1000 if text.endswith("ms") else 1)
            return Node("seconds", amount=literal(seconds))
        amount = self.expression()
        unit = self.expect("tick", "ticks", "seconds")
        return Node("seconds" if unit == "seconds" else "ticks", amount=amount)
