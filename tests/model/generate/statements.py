"""Random statements, as lists of lines. Each line holds one statement or the edge of one block."""

from collections.abc import Callable

from .context import Context, Name, Reach, Tree
from .expressions import ExpressionWriter

Lines = list[str]
Writer = Callable[[Context], Lines]

PLAIN_TYPES = ("int", "int", "int", "float", "float", "double", "bool", "vec2", "vec3", "text", "Mood", "list")
REFERENCES = ("Unit", "Pet", "Tool", "agent")
CHANGES = [
    "@int = $int",
    "@int += $int",
    "@int -= 1",
    "@int *= 3",
    "@float = $float",
    "@float = clamp($float, -50.0, 50.0)",
    "@float += $small",
    "@float *= 0.9",
    "@float /= 1.5",
    "@double = $double",
    "@double += 0.1",
    "@bool = $bool",
    "@vec2 = $vec2",
    "@vec2 += $vec2",
    "@vec2.y = $float",
    "@vec3 = $vec3",
    "@text = $text",
    "@Mood = $Mood",
    "@list = $list",
    "@list = [$int, $small]",
    "if len(@list) < 4 { push(@list, $int) }",
    "if len(@list) > 0 { remove(@list, $int % len(@list)) }",
    "if len(@list) > 1 { @list[$int % 2] = $int }",
]
FAULTY_CHANGES = ["push(@list, $int)", "remove(@list, $small)", "@list[$small] = $int", "@list[$small] += 1"]


def braces(head: str, body: Lines) -> Lines:
    return [f"{head} {{".lstrip(), *body, "}"]


def followed(first: Lines, word: str, second: Lines) -> Lines:
    return [*first[:-1], *braces(f"}} {word}", second)]


class StatementWriter(ExpressionWriter):
    def writers(self, context: Context) -> list[tuple[float, Writer]]:
        """What can stand here, with weights."""
        found = [(4, self.mark), (4, self.change), (1, self.check), (2 * bool(self.callees(context)), self.call)]
        found += [(2 * context.may_break, self.leave), (4 * (not context.instant), self.pause)]
        if context.depth > 0:
            found += [(4, self.cleaned_up), (3, self.branch), (3, self.select), (1.5, self.utility), (6, self.group)]
            found += [(4, self.decorated), (3, self.timed), (1, self.once), (1 + 2 * self.uncertain, self.draw)]
            found += [(3 * (context.rounds <= 3), self.counted), (3 * (not context.instant), self.looping)]
        return found

    def statement(self, context: Context) -> Lines:
        weights, writers = zip(*self.writers(context), strict=True)
        return self.random.choices(writers, weights)[0](context.but(depth=context.depth - 1))

    def block(self, context: Context) -> Lines:
        lines = []
        for _ in range(self.random.choice([1, 2, 2, 3]) if self.odds(0.98) else 0):
            if self.odds(0.2):
                of = self.random.choice([of for of in PLAIN_TYPES if context.of_type(of)])
                local = Name(self.fresh("v"), of, writable=True, local=True)
                lines.append(f"let {local.text} = {self.expression(of, context)}")
                context = context.seeing(local)
            inner = self.statement(context)
            lines += self.reported(inner, context) if len(inner) > 1 and self.odds(0.35) else inner
        return lines

    def reported(self, lines: Lines, context: Context) -> Lines:
        """Shows the status of a statement, and goes on either way."""
        return braces("fallback", braces("", lines + self.mark(context)) + self.mark(context))

    def mark(self, context: Context) -> Lines:
        number = next(self.numbers)
        shown = [name.text for name in context.names if name.local][-2:]
        shown.append(self.random.choice(context.names).text)
        if self.odds(0.2):
            shown.append(self.expression(self.random.choice(["int", "float", "vec2"]), context))
        values = " ".join(f"{{{value}}}" for value in shown if '"' not in value)
        return [f'{{ {context.trace} = {context.trace} * 31 + {number}; log "p{number} {values}" }}']

    def change(self, context: Context) -> Lines:
        forms = FAULTY_CHANGES if context.may_fault and self.odds(0.15) else CHANGES
        targets = context.but(names=tuple(name for name in context.names if name.writable))
        form = self.random.choice(self.usable(forms, targets) or ["succeed"])
        for of in PLAIN_TYPES:
            if f"@{of}" in form:
                form = form.replace(f"@{of}", self.random.choice(targets.of_type(of)))
        return [self.fill(form, context)]

    def check(self, context: Context) -> Lines:
        return [f"check {self.condition(context)}" if self.odds(0.85) else self.random.choice(["succeed", "fail"])]

    def leave(self, context: Context) -> Lines:
        return [f"if {self.condition(context)} {{ break }}"]

    def pause(self, context: Context) -> Lines:
        if self.odds(0.08):
            return ["idle"]
        return [f"wait {self.duration(context)}" if self.odds(0.7) else f"wait until {self.condition(context)}"]

    def callees(self, context: Context) -> list[Tree]:
        def fits(tree: Tree) -> bool:
            shared = (each.type for each in tree.parameters[1:] if each.mode == "ref")
            return (tree.instant or not context.instant) and all(map(context.writable, shared))

        return [tree for tree in context.trees if context.rounds <= 3 and fits(tree)]

    def call(self, context: Context) -> Lines:
        tree = self.random.choice(self.callees(context))
        arguments = []
        for parameter in tree.parameters:
            if parameter.name == "trail":
                arguments.append((parameter.name, context.trace))
            elif parameter.mode == "ref":
                arguments.append((parameter.name, self.random.choice(context.writable(parameter.type)).text))
            elif not parameter.optional or self.odds(0.5):
                arguments.append((parameter.name, self.expression(parameter.type, context)))
        split = self.random.randint(0, len(arguments))
        named = [f"{name}: {value}" for name, value in self.random.sample(arguments[split:], len(arguments) - split)]
        return [f"{tree.name}({', '.join([value for _, value in arguments[:split]] + named)})"]

    def cleaned_up(self, context: Context) -> Lines:
        body = self.block(context) + (self.pause(context) if not context.instant and self.odds(0.5) else [])
        cleanup = context.handler(Reach.ECHO)
        return followed(braces("do", body), "finally", self.mark(cleanup) + self.block(cleanup.but(depth=0)))

    def body(self, context: Context) -> Lines:
        """A block, often one whose abort can be seen."""
        return self.cleaned_up(context) if self.odds(0.25) else self.block(context)

    def headed(self, head: str, context: Context) -> Lines:
        return braces(head, self.body(context))

    def with_else(self, lines: Lines, context: Context) -> Lines:
        return followed(lines, "else", self.block(context)) if self.odds(0.5) else lines

    def test(self, context: Context) -> tuple[str, Context]:
        """The condition of an `if` or a `when`, and the context of its body."""
        references = [name for name in context.names if name.type in REFERENCES]
        if references and self.odds(0.25):
            source = self.random.choice(references)
            bound = Name(self.fresh("t"), source.type, local=True)
            return f"let {bound.text} = {source.text}", context.seeing(bound)
        return self.condition(context), context

    def branch(self, context: Context) -> Lines:
        test, inside = self.test(context)
        lines = self.headed(f"if {test}", inside)
        if self.odds(0.25):
            lines = followed(lines, f"else if {self.condition(context)}", self.block(context))
        return self.with_else(lines, context)

    def select(self, context: Context) -> Lines:
        lines = []
        for _ in range(self.random.randint(1, 3)):
            test, inside = self.test(context)
            lines += self.headed(f"when {test}" + " latch" * (inside is context and self.odds(0.3)), inside)
        return braces("select", lines + (self.headed("else", context) if self.odds(0.6) else []))

    def utility(self, context: Context) -> Lines:
        scores = ["$small", "$small * 0.5", "$int % 5", "1.5", "$varying % 7 - 2.25"]
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += self.headed(f"score {self.fill(self.random.choice(scores), context)}", context)
        return braces(self.random.choice(["utility", "utility(hysteresis: 1)", "utility(hysteresis: 0.5)"]), lines)

    def children(self, number: int, context: Context) -> Lines:
        written = (self.headed("", context) if self.odds(0.5) else self.statement(context) for _ in range(number))
        return [line for child in written for line in child]

    def group(self, context: Context) -> Lines:
        number = self.random.choice([1, 2, 2, 3, 3])
        heads = ["", "fallback", "reactive sequence", "reactive fallback", "race", "parallel all", "parallel any"]
        head = self.random.choice([*heads, f"parallel {self.random.randint(1, number)}"])
        return braces(head, self.children(number, context))

    def decorated(self, context: Context) -> Lines:
        return self.headed(self.random.choice(["invert", "try", *[f"guard {self.condition(context)}"] * 3]), context)

    def timed(self, context: Context) -> Lines:
        heads = ["timeout", "timeout", "cooldown"] + ["cooldown gun:", "cooldown horn:"] * (context.owner != "world")
        return self.with_else(self.headed(f"{self.random.choice(heads)} {self.duration(context)}", context), context)

    def once(self, context: Context) -> Lines:
        return self.headed(self.random.choice(["once", "once", "once gift", "once key"]), context.but(may_break=False))

    def counted(self, context: Context) -> Lines:
        inside = context.but(rounds=context.rounds * 3)
        if self.odds(0.5):
            head = self.random.choice(["repeat 2", "repeat $small", "retry 2", "retry $small", "repeat $int % 4 - 1"])
            return self.headed(self.fill(head, context), inside)
        counter, instant = Name(self.fresh("i"), "int", local=True), context.instant or self.odds(0.5)
        values = self.random.choice(self.usable(["0..$small", "$small..3", "1..3", "@list", "@list"], context))
        inside = inside.seeing(counter).but(instant=instant, may_break=instant)
        return self.headed(f"for {counter.text} in {self.fill(values, context)}", inside)

    def looping(self, context: Context) -> Lines:
        condition = self.condition(context)
        return self.headed(self.random.choice(["loop", f"while {condition}", f"until {condition}"]), context)

    def draw(self, context: Context) -> Lines:
        """Unless the program is uncertain, the odds allow one outcome."""
        if self.uncertain and self.odds(0.4):
            seeded = "(seed: $small, per_agent: true, per_tick: false)"
            head = f"shuffle {self.random.choice(['sequence', 'fallback'])}{self.random.choice(['', '', seeded])}"
            return braces(self.fill(head, context), self.children(3, context))
        if self.odds(0.5):
            odds = "0.25 * $small" if self.uncertain else "(if $often then 1.0 else 0.0)"
            return self.with_else(self.headed(f"chance {self.fill(odds, context)}", context), context)
        lot, lines = self.small(context), []
        for place in range(2):
            weight = self.small(context) if self.uncertain else f"2 * max(0, 1 - abs({lot} - {place}))"
            lines += self.headed(f"weight {weight}", context)
        return braces("choose", lines)
