"""Declarations: their syntax, and the tables that a run looks them up in."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from .errors import Unsupported
from .parse_expressions import Arguments, Node, literal
from .parse_statements import StatementParser


@dataclass(eq=False)
class Owner:
    """The world, a kind, a behaviour, or the outlook of a top-level tree."""

    name: str
    uses: dict[str, Arguments] = field(default_factory=dict)
    variables: dict[str, Node] = field(default_factory=dict)
    members: list[Node] = field(default_factory=list)
    handlers: dict[str, list[Node]] = field(default_factory=lambda: defaultdict(list))
    trees: dict[str, Node] = field(default_factory=dict)
    # Every behaviour that it has or needs, directly or not, in program order.
    behaviours: list["Owner"] = field(default_factory=list)

    @cached_property
    def homes(self) -> dict[str, "Owner"]:
        """For each variable that it sees, who declares it. Its own hide the others."""
        return {name: owner for owner in (*self.behaviours, self) for name in owner.variables}


class Program(StatementParser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.rate = 30
        self.owners = {"world": Owner("world")}
        self.events: dict[str, Node] = {}
        self.enums: dict[str, list[str]] = {}
        self.constants: dict[str, Node] = {}
        self.functions: dict[str, Node] = {}
        self.trees: dict[str, Node] = {}
        self.declared_behaviours: list[str] = []
        self.lines(self.declaration, "")
        self.behaviours = self.with_needs(self.declared_behaviours)
        for owner in [*self.owners.values(), *(tree.owner for tree in self.trees.values())]:
            used = self.with_needs(list(owner.uses))
            owner.behaviours = [behaviour for behaviour in self.behaviours if behaviour in used]

    def with_needs(self, names: list[str]) -> list[Owner]:
        """The named behaviours, each after what it needs."""
        order = []
        for name in names:
            order += [*self.with_needs(list(self.owners[name].uses)), self.owners[name]]
        return list(dict.fromkeys(order))

    def needs(self) -> dict[str, Arguments]:
        return {name: [] for name in self.commas(self.word)} if self.accept("needs") else {}

    def parameter(self) -> Node:
        mode = self.expect("live", "ref") if self.peek(1).sort == "word" else "value"
        return Node(mode, **self.definition())

    def declaration(self) -> None:
        if self.at("use", "extern"):
            raise Unsupported(f"`{self.take()}`")
        word = self.expect("world", "agent", "behaviour", "behavior", "event", "enum", "const", "func", "tree")
        if word == "const":
            constant = Node(word, **self.definition())
            self.constants[constant.name] = constant
            return
        name = word if word == "world" else self.word()
        parameters = self.bracketed(self.parameter)
        if word == "event":
            self.events[name] = Node(word, parameters=parameters, merged=self.accept("merged"))
        elif word == "enum":
            self.enums[name] = [member for line in self.braced(lambda: self.commas(self.word)) for member in line]
        elif word == "func":
            self.expect("->")
            result = self.type()
            self.expect("=")
            self.functions[name] = Node(word, parameters=parameters, result=result, value=self.expression())
        elif word == "tree":
            self.trees[name] = Node(word, parameters=parameters, owner=Owner(name, self.needs()), body=self.block())
        else:
            owner = self.owners[name] = Owner(name, self.needs())
            if word.startswith("behavio"):
                self.declared_behaviours.append(name)
            self.braced(lambda: self.member(owner))

    def member(self, owner: Owner) -> None:
        if self.at("timeline", "circuit", "machine"):
            owner.members.append(self.statement())
            return
        word = self.expect("rate", "has", "var", "on", "tree", "rule", "manual")
        if word == "rate":
            self.rate = int(self.take())
        elif word == "has":
            owner.uses.update(self.commas(lambda: (self.word(), self.arguments())))
        elif word == "var":
            variable = Node(word, **self.definition())
            owner.variables[variable.name] = variable
        elif word == "on":
            self.handler(owner)
        elif word == "tree" and self.at("{"):
            owner.members.append(self.block())
        elif word == "tree":
            name = self.word()
            owner.trees[name] = Node(word, parameters=self.bracketed(self.parameter), owner=owner, body=self.block())
        else:
            self.rule(owner, manual=bool(self.accept("rule")))

    def handler(self, owner: Owner) -> None:
        moment = self.word()
        if moment == "draw":
            raise Unsupported("`on draw`")
        if moment == "late":
            self.expect("tick")
        handler = Node("on", fields=self.bracketed(self.word), body=self.block())
        if moment == "tick":
            owner.members.append(handler.body)
        else:
            owner.handlers[moment].append(handler)

    def rule(self, owner: Owner, manual: bool) -> None:
        name = self.word()
        test = self.expression() if self.accept("when") else literal(True)
        body = Node("try", body=Node("if", name=None, value=test, body=self.block(), otherwise=self.otherwise()))
        owner.trees[name] = Node("tree", parameters=[], owner=owner, body=body)
        if not manual:
            owner.members.append(body)
