"""The syntax of statements. A statement that starts with `word` is read by `read_word`."""

from itertools import pairwise

from .parse_expressions import ExpressionParser, Node, literal

ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=")


class StatementParser(ExpressionParser):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.kinds = {b.text for a, b in pairwise(self.tokens) if a.text == "agent" and b.sort == "word"}

    def block(self) -> Node:
        return Node("sequence", children=self.braced(self.statement))

    def otherwise(self) -> Node | None:
        return self.block() if self.accept_after_lines("else") else None

    def statement(self) -> Node:
        if self.at("{"):
            return self.block()
        if self.peek(1).text in (*ASSIGNMENTS, "."):
            return self.assignment()
        if self.at("succeed", "fail", "idle", "break"):
            return Node(self.take())
        if self.at("check", "log"):
            return Node(self.take(), value=self.expression())
        if self.at("guard", "until", "while", "repeat", "retry"):
            return Node(self.take(), value=self.expression(), body=self.block())
        if self.at("invert", "try"):
            return Node(self.take(), body=self.block())
        if self.at("fallback", "race"):
            return Node(self.take(), children=self.braced(self.statement))
        if self.at("push", "remove"):
            return Node(self.take(), operands=self.bracketed(self.expression))
        if reader := getattr(self, f"read_{self.peek().text}", None):
            self.take()
            return reader()
        if self.peek(1).text == "[":
            return self.assignment()
        return Node("call", name=self.word(), arguments=self.arguments())

    def assignment(self) -> Node:
        target = self.unary()
        operator = (self.accept("min", "max") or "") + self.expect(*ASSIGNMENTS)
        return Node("assign", target=target, operator=operator[:-1], value=self.expression())

    def definition(self) -> dict:
        name = self.word()
        declared = self.type() if self.accept(":") else None
        return {"name": name, "declared": declared, "value": self.expression() if self.accept("=") else None}

    def condition(self) -> dict:
        if self.accept("let"):
            return self.definition()
        return {"name": None, "value": self.expression()}

    def read_let(self) -> Node:
        return Node("let", **self.definition())

    def read_wait(self) -> Node:
        if self.accept("until"):
            return Node("wait_until", value=self.expression())
        if not self.accept("for"):
            return Node("wait", duration=self.duration())
        event, fields = self.word(), self.bracketed(self.word)
        where = self.expression() if self.accept("where") else literal(True)
        return Node("wait_for", event=event, fields=fields, where=where)

    def read_if(self) -> Node:
        node = Node("if", **self.condition(), body=self.block(), otherwise=None)
        if self.accept_after_lines("else"):
            node.otherwise = self.read_if() if self.accept("if") else self.block()
        return node

    def read_select(self) -> Node:
        def branch() -> Node:
            if self.expect("when", "else") == "else":
                return Node("when", name=None, value=literal(True), latch=None, body=self.block())
            return Node("when", **self.condition(), latch=self.accept("latch"), body=self.block())

        return Node("select", branches=self.braced(branch))

    def read_utility(self) -> Node:
        def branch() -> Node:
            return Node(self.expect("score"), value=self.expression(), body=self.block())

        hysteresis = dict(self.arguments()).get("hysteresis", literal(0))
        return Node("utility", hysteresis=hysteresis, branches=self.braced(branch))

    def read_reactive(self) -> Node:
        return Node("reactive", goes_on=self.take() == "sequence", children=self.braced(self.statement))

    def read_shuffle(self) -> Node:
        self.expect("sequence", "fallback")
        self.arguments()
        return Node("shuffle", children=self.braced(self.statement))

    def read_parallel(self) -> Node:
        word, children = self.take(), self.braced(self.statement)
        return Node("parallel", needed=int({"all": len(children), "any": 1}.get(word, word)), children=children)

    def read_for(self) -> Node:
        name = self.word()
        self.expect("in")
        value = self.expression()
        end = self.expression() if self.accept("..") else None
        return Node("for", name=name, value=value, end=end, body=self.block())

    def read_loop(self) -> Node:
        return Node("while", value=literal(True), body=self.block())

    def read_timeout(self) -> Node:
        return Node("timeout", duration=self.duration(), body=self.block(), otherwise=self.otherwise())

    def read_cooldown(self) -> Node:
        name, duration = self.label(), self.duration()
        return Node("cooldown", name=name, duration=duration, body=self.block(), otherwise=self.otherwise())

    def read_once(self) -> Node:
        if self.at("{"):
            return Node("once", body=self.block())
        return Node("named_once", name=self.word(), body=self.block())

    def read_do(self) -> Node:
        body = self.block()
        self.skip_lines()
        self.expect("finally")
        return Node("do", body=body, cleanup=self.block())

    def read_chance(self) -> Node:
        return Node("chance", value=self.expression(), body=self.block(), otherwise=self.otherwise())

    def read_choose(self) -> Node:
        def option() -> Node:
            if self.peek(1).text not in ASSIGNMENTS and self.accept("weight"):
                return Node("weight", value=self.expression(), body=self.block())
            return Node("weight", value=literal(1), body=self.statement())

        return Node("choose", options=self.braced(option))

    def read_timeline(self) -> Node:
        def entry() -> Node:
            self.expect("at")
            first = self.duration()
            every = self.duration() if self.accept("every") else None
            times = self.expression() if self.accept("times") else None
            return Node("at", first=first, every=every, times=times, body=self.block())

        return Node("timeline", entries=self.braced(entry))

    def read_circuit(self) -> Node:
        def line() -> Node:
            if self.peek(1).sort == "word":
                return Node(self.expect("block", "let"), **self.definition())
            return self.assignment()

        return Node("circuit", lines=self.braced(line))

    def transition(self) -> Node:
        self.expect("when")
        value = self.expression()
        self.expect("->")
        return Node("transition", value=value, target=self.word())

    def machine_part(self) -> Node:
        if not self.accept("state"):
            return self.transition()
        name = self.word()
        parts = self.braced(lambda: self.transition() if self.at("when") else self.statement())
        body = Node("sequence", children=[part for part in parts if part.form != "transition"])
        return Node("state", name=name, body=body, lines=[part for part in parts if part.form == "transition"])

    def read_machine(self) -> Node:
        parts = self.braced(self.machine_part)
        states = {part.name: part for part in parts if part.form == "state"}
        return Node("machine", states=states, lines=[part for part in parts if part.form == "transition"])

    def read_goto(self) -> Node:
        return Node("goto", target=self.word())

    def read_send(self) -> Node:
        node = Node("send", event=self.word(), arguments=self.arguments())
        self.expect("to")
        if self.accept("all"):
            node.form, node.kind = "broadcast", self.word()
        elif self.accept("host"):
            node.form = "tell_host"
        else:
            node.target = self.expression()
        return node

    def newborn(self) -> dict:
        return {"arguments": self.arguments(), "variable": self.unary() if self.accept("as") else None}

    def read_spawn(self) -> Node:
        count = literal(1) if self.peek().text in self.kinds else self.expression()
        return Node("spawn", count=count, kind=self.word(), **self.newborn())

    def read_clone(self) -> Node:
        return Node("clone", **self.newborn())

    def target(self, given: object) -> Node:
        return self.expression() if given else Node("name", name="self")

    def read_destroy(self) -> Node:
        return Node("destroy", target=self.target(not self.at("\n", ";", "}")))

    def read_attach(self) -> Node:
        return Node("attach", name=self.word(), arguments=self.arguments(), target=self.target(self.accept("to")))

    def read_detach(self) -> Node:
        return Node("detach", name=self.word(), target=self.target(self.accept("from")))

    def request(self, form: str, amount: Node) -> Node:
        return Node(form, amount=amount, source=self.unary(), body=self.block(), otherwise=self.otherwise())

    def read_take(self) -> Node:
        amount = self.expression()
        self.expect("from")
        return self.request("take", amount)

    def read_claim(self) -> Node:
        return self.request("claim", literal(1))
