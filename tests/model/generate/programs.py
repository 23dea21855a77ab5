"""Whole random programs, with the options to run them."""

from .. import cases
from .agents import EVENT_FIELDS, SENDER, AgentWriter, with_fields
from .context import Context, Name, Parameter, Reach, Tree
from .statements import Lines, braces

PROFILES = ("trees", "agents")
COMMON = [
    "enum Mood { calm, wary, angry }",
    "const LIMIT = STEP * 4 - 1",
    "const STEP = 3",
    "const HALF = 0.5",
    "func mix(p: int, q: int) -> int = if p % 2 == 0 then p // 2 + q else q * STEP - p",
    "func blend(p: float, q: float) -> float = p * HALF + q",
]
EVENTS = [
    "event Ping(n: int, k: float)",
    "event Pong(n: int, where_to: vec2)",
    "event Alarm(n: int) merged",
    "event Echo",
    "event Poke(n: int)",
    "event Hop(n: int)",
    "event Hello(who: Unit)",
    "event Meet(who: Unit)",
    "event Offer(who: Tool)",
    "event Report(n: int, fine: bool, k: float)",
]
EVENT_REACH = {"Ping": Reach.LIFE, "Pong": Reach.ECHO, "Poke": Reach.ECHO, "Alarm": Reach.WORLD, "Echo": Reach.WORLD}
# The name, the type, and the rest of the declaration.
KIND_VARIABLES = [
    ("a", "int", " = 3"),
    ("b", "int", ": int"),
    ("f", "float", " = 0.375"),
    ("g", "float", ": float = -2"),
    ("d", "double", ": double = 0.1"),
    ("flag", "bool", " = false"),
    ("spot", "vec2", " = vec2(1, 0.5)"),
    ("aim", "vec3", ": vec3"),
    ("mood", "Mood", ": Mood"),
    ("label", "text", ' = "red"'),
    ("items", "list", ": list<int, 4> = [3, 1]"),
]
DIVERGE = ["a += id % 7", "b = id * 40 % 11", "f += id / 8", "flag = id % 2 == 0", "cooldown gun: 2 ticks { b += 1 }"]
REFERENCES = {
    "Unit": [("peer", "Unit"), ("pet", "Pet"), ("friend", "Tool"), ("caller", "agent")],
    "Pet": [("boss", "Unit"), ("caller", "agent")],
    "world": [("waiting", "Unit"), ("caller", "agent")],
}
# Members that tie the agents together. The world hands each new unit the one before it.
FIXTURES = {
    "Unit": [
        "var fuel = 2",
        "on spawn { send Hello(self) to world }",
        "on Meet(who) { peer = who }",
        "on Offer(who) { friend = who }",
        'on Hop(n) { trace += n; if n > 0 { send Hop(n - 1) to self } else { log "landed" } }',
        "on tick { if fuel == 2 and (id + tick) % 5 == 1 { fuel -= 1; spawn Pet(boss: self) as pet } }",
        "on tick { if (id + tick) % 4 == 0 { send Ping(tick, f) to peer } }",
        "on tick { if tick == 3 and id % 5 == 1 { send Hop(15 + id % 4) to self } }",
    ],
    "Pet": ["var food = 4", "var seat = 1", 'on tick { if tick % 3 == 0 { log "stock {food} {seat}" } }'],
    "world": [
        "var fuel = 2",
        "var mass = 4194304.0",
        "var peak = 0.0",
        "var plenty = 1000000000",
        "var nothing = 0",
        "var scarce = 5",
        "on Hello(who) { send Meet(waiting) to who; waiting = who }",
        'on tick { scarce += 3; log "{total} {most} {last} {mass} {peak} {plenty} {scarce}" }',
    ],
}
# In this order Bag is pulled forward. Every `has` of Unit lists them in program order, which fixes the dump's columns.
BEHAVIOURS = {"Core": "", "Arm": "Bag", "Tool": "Bag", "Bag": ""}


def behaviour_names(behaviour: str) -> tuple[Name, ...]:
    prefix = behaviour.lower()
    variables = (("key", "int"), ("sum", "int"), ("level", "float"))
    return tuple(Name(f"{prefix}_{name}", of, writable=True) for name, of in variables)


def indented(lines: Lines) -> str:
    text, depth = [], 0
    for line in lines:
        depth -= line.startswith("}")
        text.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(text)


class ProgramWriter(AgentWriter):
    def __init__(self, seed: str, profile: str, uncertain: bool, depth: int) -> None:
        super().__init__(seed, uncertain)
        self.social = profile == "agents"
        self.depth = depth
        self.may_fault = self.odds(0.5)
        self.trees: tuple[Tree, ...] = ()

    def context(self, owner: str, names: tuple[Name, ...], trace: str) -> Context:
        reach = Reach.ALL if self.social else Reach.NOTHING
        return Context(owner, names, trace, reach, self.may_fault, self.trees, depth=self.depth)

    def tree(self, context: Context) -> tuple[Tree, Lines]:
        """A tree that can be called. Its caller may have little reach, so it has little."""
        parameters = [Parameter("ref", "trail", "int")]
        for mode in self.random.sample(["value", "value", "live", "live", "ref"], self.random.randint(1, 3)):
            types = ["int", "float"] if mode == "ref" else ["int", "int", "float", "bool", "vec2"]
            parameters.append(Parameter(mode, self.fresh("x"), self.random.choice(types)))
        parameters.append(Parameter("value", self.fresh("x"), "int", optional=True))
        tree = Tree(self.fresh("Task"), tuple(parameters), instant=self.odds(0.4))
        names = (Name(each.name, each.type, writable=each.mode == "ref", local=True) for each in parameters[1:])
        inside = context.seeing(*names).within(Reach.WORLD).but(trace="trail", instant=tree.instant, depth=2)
        heads = (
            f"{each.name} = 2" if each.optional else f"{each.mode} {each.name}: {each.type}".removeprefix("value ")
            for each in parameters
        )
        return tree, braces(f"tree {tree.name}({', '.join(heads)})", self.body(inside))

    def top_level_tree(self) -> Lines:
        tree, lines = self.tree(self.context("tree", (), ""))
        self.trees += (tree,)
        return lines

    def rule(self, context: Context) -> tuple[Tree, Lines]:
        inside, name = context.handler(Reach.WORLD), self.fresh("Rule")
        lines = self.headed(f"{self.random.choice(['rule', 'manual rule'])} {name}", inside)
        if self.odds(0.7):
            lines[0] = f"{lines[0][:-1]}when {self.condition(inside.but(may_fault=False))} {{"
            lines = self.with_else(lines, inside)
        return Tree(name, (), instant=True), lines

    def main_tree(self, context: Context) -> Lines:
        """Most are cut short now and then, or they would soon sit in an endless statement."""
        body = self.body(context)
        limit = self.random.choice(
            [f"timeout {self.random.randint(3, 9)} ticks", f"guard {self.varying(context)} % 9 > 0"]
        )
        return braces("tree", braces(limit, body) if self.odds(0.7) else body)

    def member(self, context: Context) -> Lines:
        shallow = context.but(depth=context.depth - 1)
        makers = [lambda: self.main_tree(context)] * 3 + [lambda: self.headed("on tick", shallow.but(instant=True))]
        if self.social:
            makers += [lambda: self.machine(shallow), lambda: self.timeline(shallow), lambda: self.circuit(shallow)]
        if self.social and context.owner != "world":
            makers.append(lambda: self.headed("on late tick", context.handler(Reach.ALL)))
        return self.random.choice(makers)()

    def event_handler(self, event: str, context: Context) -> Lines:
        fields = self.some_fields(event)
        inside = context.handler(EVENT_REACH[event]).seeing(SENDER, *fields)
        remember = ["caller = sender"] if context.owner in REFERENCES else []
        return braces(f"on {with_fields(event, fields)}", remember + self.mark(inside) + self.block(inside))

    def moment_handler(self, moment: str, context: Context) -> Lines:
        given = {"spawn": [("parent", "agent"), ("cloned", "bool")], "attach": [("cloned", "bool")]}.get(moment, [])
        inside = context.handler(Reach.ECHO).seeing(*(Name(*name, local=True) for name in given)).but(depth=0)
        return braces(f"on {moment}", self.mark(inside) + self.block(inside))

    def members(self, context: Context, number: int, moments: list[str], handled: float) -> Lines:
        members = []
        for maker in (self.tree, self.rule) if self.social else (self.tree,):
            if self.odds(0.5):
                tree, lines = maker(context)
                context = context.but(trees=(*context.trees, tree))
                members.append(lines)
        members += [self.member(context) for _ in range(number)]
        if self.social:
            members += [self.event_handler(event, context) for event in EVENT_FIELDS if self.odds(handled)]
            members += [self.moment_handler(moment, context) for moment in moments if self.odds(0.6)]
        self.random.shuffle(members)
        return [line for member in members for line in member]

    def owned(self, owner: str, variables: list[tuple[str, str, str]]) -> tuple[Context, Lines]:
        """The variables and fixed members of a kind or of the world."""
        references = REFERENCES[owner] if self.social else []
        lines = ["var trace = 0", *(f"var {name}{rest}" for name, _, rest in variables)]
        lines += [f"var {name}: {of}" for name, of in references] + (FIXTURES[owner] if self.social else [])
        names = [Name(name, of, writable=True) for name, of, _ in variables] + [Name(*name) for name in references]
        return self.context(owner, tuple(names), "trace"), lines

    def kind(self, name: str, has: list[str], number: int) -> Lines:
        context, lines = self.owned(name, KIND_VARIABLES)
        if has:
            lines.insert(0, f"has {', '.join(has)}")
            context = context.seeing(*(each for used in has for each in behaviour_names(used.partition("(")[0])))
        lines += braces("on spawn", DIVERGE) + self.members(context, number, ["spawn", "destroy"], 0.8)
        return braces(f"agent {name}", lines)

    def behaviour(self, name: str, needed: str) -> Lines:
        key, total, level = names = behaviour_names(name)
        context = self.context(name, names + (behaviour_names(needed) if needed else ()), total.text)
        lines = [f"var {key.text} = 1", f"var {total.text} = 0", f"var {level.text} = 0.25"]
        lines += self.members(context.but(depth=self.depth - 1), 1, ["attach", "detach", "spawn", "destroy"], 0.2)
        return braces(f"behaviour {name}" + f" needs {needed}" * bool(needed), lines)

    def world(self) -> Lines:
        rate = [f"rate {self.random.choice([10, 20, 30, 60])}"]
        if not self.social:
            return braces("world", rate)
        variables = [(name, "int", " = 1") for name in ("total", "most", "last")] + [("f", "float", " = 0.5")]
        context, lines = self.owned("world", variables)
        # Top-level trees use `id`, which the world lacks.
        context = context.but(trees=(), depth=2)
        lines += ["on start { spawn Pet(a: 9) }"] * self.odds(0.3) + self.members(context, 2, [], 0.4)
        return braces("world", rate + lines)

    def program(self) -> str:
        declarations = [[line] for line in COMMON + EVENTS * self.social]
        declarations += [self.top_level_tree() for _ in range(self.random.randint(0, 3))] + [self.world()]
        if self.social:
            has = self.random.choice([[], ["Bag"], ["Bag", "Arm"]])
            declarations.append(self.kind("Unit", ["Core(core_key: 4)", *has], self.random.randint(2, 4)))
            declarations.append(self.kind("Pet", self.random.choice([[], ["Arm"], ["Bag", "Core"]]), 1))
            declarations.append([line for item in BEHAVIOURS.items() for line in self.behaviour(*item)])
        else:
            declarations.append(self.kind("Unit", [], self.random.randint(3, 4)))
        self.random.shuffle(declarations)
        return indented([line for declaration in declarations for line in declaration])

    def options(self, population: int) -> list[str]:
        ticks = self.random.randint(15, 30) if population < 10 else 12 if population < 100 else 6
        options = ["--ticks", str(ticks), "--spawn", f"Unit={population}", "--dump", "Unit"]
        # Unit 1 exists whether or not the world has spawned a pet first, if there are two or more.
        for _ in range(self.random.randint(0, 3) if self.social and population > 1 else 0):
            options += ["--send", f"{self.random.randint(1, ticks)} Poke({self.random.randrange(9)}) to Unit#1"]
        return options + ["--seed", str(self.random.randrange(1000))] * self.uncertain


def generate(seed: int, profile: str, population: int, uncertain: bool = False) -> cases.Case:
    """With `uncertain`, the program draws and uses transcendental functions, so only engines can be compared."""
    depth = 3 if population > 100 or profile == "agents" else 4
    writer = ProgramWriter(f"{profile} {seed}", profile, uncertain, depth)
    return cases.Case(writer.program(), writer.options(population))
