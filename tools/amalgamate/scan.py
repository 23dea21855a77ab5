"""Finds the names that C source declares at file scope, without preprocessing it, so for every platform at once."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|//[^\n]*|\\\n|[ \t]+)
    |(?P<directive>\#[ \t]*(?:include|pragma|error)\b[^\n]*)
    |"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d[\w.]*|\w+|\.\.\.|->|\#\#|.""",
    re.VERBOSE | re.DOTALL,
)
KEYWORD = re.compile(
    r"_\w*|bool|char|const|double|enum|extern|float|inline|int|long|restrict|short|signed|sizeof|static|static_assert"
    r"|struct|typedef|union|unsigned|void|volatile"
)
TAG_KEYWORDS = ("struct", "union", "enum")
AFTER_A_DECLARATOR = ("(", "[", "=", ";", ",", ":", "##", "__attribute__")


class Role(Enum):
    USE = auto()
    DECLARATION = auto()
    MACRO = auto()  # The name in a #define.
    TAG = auto()
    MEMBER = auto()


@dataclass
class Token:
    text: str
    start: int
    role: Role = Role.USE
    before: str = ""
    after: str = ""

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier() and not KEYWORD.fullmatch(self.text)

    @property
    def key(self) -> str:
        """Tags are a name space of their own. The start of a pasted name stands for all that it can become."""
        if self.role is Role.TAG:
            return f"struct {self.text}"
        return f"{self.text}##" if self.after == "##" else self.text


@dataclass
class Scope:
    kind: str  # "file", "struct", "union", "enum", "(" or "block"
    in_initialiser: bool = False


@dataclass
class Stream:
    """The code of a file, or the body of one macro."""

    is_macro: bool
    tokens: list[Token] = field(default_factory=list)

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def opened_by(self, index: int) -> str:
        if self.text_at(index) != "{":
            return "(" if self.text_at(index) == "(" else "block"
        return next((word for back in (1, 2) if (word := self.text_at(index - back)) in TAG_KEYWORDS), "block")

    def is_declarator(self, index: int, scopes: list[Scope]) -> bool:
        token = self.tokens[index]
        if scopes[-1].kind == "(":  # As in `void (*name)(void)`.
            return self.text_at(index - 2) + token.before == "(*" and token.after in (")", "[")
        follows_type = token.before.isidentifier() or token.before in ("*", ",", "}", ")")
        is_type = token.after + self.text_at(index + 2) == "(*"
        return follows_type and token.after in AFTER_A_DECLARATOR and not is_type

    def role_at(self, index: int, scopes: list[Scope]) -> Role:
        token = self.tokens[index]
        if token.before in (".", "->") or (token.before == "," and self.is_in_offsetof(index)):
            return Role.MEMBER
        if token.before in TAG_KEYWORDS:
            return Role.TAG
        owner = scopes[-2] if scopes[-1].kind == "(" else scopes[-1]
        if owner.in_initialiser:
            return Role.USE
        if owner.kind in ("struct", "union"):
            return Role.MEMBER if self.is_declarator(index, scopes) else Role.USE
        if any(scope.kind == "block" for scope in scopes) or (self.is_macro and token.after != "##"):
            return Role.USE
        if scopes[-1].kind == "enum":
            return Role.DECLARATION if token.before in ("{", ",") and token.after != "(" else Role.USE
        return Role.DECLARATION if owner.kind == "file" and self.is_declarator(index, scopes) else Role.USE

    def is_in_offsetof(self, index: int) -> bool:
        return self.text_at(index - 4) == "offsetof" or self.text_at(index - 5) + self.text_at(index - 3) in (
            "offsetofstruct",
            "offsetofunion",
        )

    def assign_roles(self) -> None:
        scopes = [Scope("file")]
        for index, token in enumerate(self.tokens):
            token.before, token.after = self.text_at(index - 1), self.text_at(index + 1)
            if token.text in ("{", "(", "["):
                scopes.append(Scope(self.opened_by(index)))
            elif token.text in ("}", ")", "]") and len(scopes) > 1:
                scopes.pop()
            elif token.text in ("=", ";", ","):
                scopes[-1].in_initialiser = token.text == "="
            elif token.is_name:
                token.role = self.role_at(index, scopes)


def logical_lines(text: str) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    for found in TOKEN.finditer(text):
        if found[0] == "\n":
            lines.append([])
        elif not found.lastgroup:
            lines[-1].append(Token(found[0], found.start()))
    return [line for line in lines if line]


def macro_body(name: Token, rest: list[Token]) -> list[Token]:
    has_parameters = rest and rest[0].text == "(" and rest[0].start == name.start + len(name.text)
    return rest[[token.text for token in rest].index(")") + 1 :] if has_parameters else rest


def scan(text: str) -> list[Token]:
    """The names in a text, in order, each with its role."""
    code = Stream(is_macro=False)
    names = []
    for line in logical_lines(text):
        if line[0].text != "#":
            code.tokens += line
        elif line[1].text == "define":
            line[2].role = Role.MACRO
            Stream(is_macro=True, tokens=macro_body(line[2], line[3:])).assign_roles()
        names += [token for token in (line[2:] if line[0].text == "#" else line) if token.is_name]
    code.assign_roles()
    return names
