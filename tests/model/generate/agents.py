"""The statements of the "agents" profile: timelines, circuits, machines, and all that is queued."""

from .context import Context, Name, Reach
from .statements import Lines, StatementWriter, Writer, braces

RARELY = "(id * 7 + tick) % 19 == $small"
# Each effect with the reach that it takes, and who may use it.
EFFECTS = [
    (Reach.WORLD, "anyone", "send Report($int, $bool, $float) to host"),
    (Reach.WORLD, "agents", "world.total += $int"),
    (Reach.WORLD, "agents", "world.total -= $small"),
    (Reach.WORLD, "agents", "world.most max= $int % 100"),
    (Reach.WORLD, "agents", "world.most min= $int % 100"),
    (Reach.WORLD, "agents", "world.last = $int"),
    (Reach.WORLD, "agents", "world.peak max= $varying * 0.3"),
    (Reach.WORLD, "agents", "world.mass += $small * 0.125"),
    (Reach.WORLD, "agents", "world.mass -= 0.25"),
    (Reach.WORLD, "agents", "if @Unit != none { @int = @Unit.b }"),
    (Reach.WORLD, "Unit", "if peer != none and $often { peer = peer.peer }"),
    (Reach.WORLD, "Unit", "if peer == none { peer = world.waiting }"),
    (Reach.ECHO, "agents", "send Echo to self"),
    (Reach.ECHO, "anyone", "send Echo to world"),
    (Reach.ECHO, "anyone", "send Echo to @agent"),
    (Reach.ECHO, "anyone", "send Alarm($int) to @Unit"),
    (Reach.ECHO, "agents", "send Alarm($int) to self"),
    (Reach.ECHO, "anyone", "send Alarm(n: $int) to world"),
    (Reach.LIFE, "anyone", "send Pong($int, $vec2) to @agent"),
    (Reach.LIFE, "anyone", "send Pong(where_to: $vec2, n: $small) to @Pet"),
    (Reach.LIFE, "agents", "if $often { attach Arm(arm_key: $int) }"),
    (Reach.LIFE, "agents", "if $often { attach Tool }"),
    (Reach.LIFE, "agents", "attach Bag(bag_key: $small)"),
    (Reach.LIFE, "agents", "if $often { detach Bag }"),
    (Reach.LIFE, "agents", "if $often { detach Tool }"),
    (Reach.LIFE, "agents", "detach Arm"),
    (Reach.LIFE, "anyone", "attach Tool(tool_key: $int) to @Unit"),
    (Reach.LIFE, "anyone", "attach Arm(arm_key: $small) to @Pet"),
    (Reach.LIFE, "anyone", "detach Tool from @agent"),
    (Reach.LIFE, "anyone", "if $often { detach Bag from @Unit }"),
    (Reach.LIFE, "agents", f"if {RARELY} {{ destroy }}"),
    (Reach.LIFE, "agents", f"if {RARELY} {{ destroy @Unit }}"),
    (Reach.LIFE, "anyone", "if $often { destroy @Pet }"),
    (Reach.LIFE, "Unit", "if fuel > 0 { fuel -= 1; spawn Pet(a: $int, boss: self) as pet }"),
    (Reach.LIFE, "Unit", "if fuel > 0 and $often { fuel -= 2; spawn $small Pet(f: $varying * 0.5) }"),
    (Reach.LIFE, "Unit", "if fuel > 0 and $often { fuel -= 2; clone(fuel: 0, pet: none, b: $int) }"),
    (Reach.LIFE, "world", "if fuel > 0 { fuel -= 1; spawn 2 Unit(a: $small) }"),
    (Reach.ALL, "anyone", "send Ping($int, $float) to @Unit"),
    (Reach.ALL, "anyone", "send Ping($small, 0.5) to @Pet"),
    (Reach.ALL, "agents", "send Ping($small, k: $float) to self"),
    (Reach.ALL, "agents", "if id == tick % 3 and $often { send Ping($int, 1.5) to all Unit }"),
    (Reach.ALL, "agents", "if id == tick % 5 { send Alarm(id) to all Pet }"),
    (Reach.ALL, "world", "if $often { send Ping($small, $float) to all Unit }"),
    (Reach.ALL, "world", "send Pong($int, $vec2) to all Pet"),
    (Reach.ALL, "Unit", f"if {RARELY} {{ send Hop(14 + $small) to self }}"),
    (Reach.ALL, "Tool", "send Offer(self) to self"),
    (Reach.ALL, "Tool", "send Offer(self) to world.waiting"),
]
EVENT_FIELDS = {
    "Ping": (Name("n", "int"), Name("k", "float")),
    "Pong": (Name("n", "int"), Name("where_to", "vec2")),
    "Alarm": (Name("n", "int"),),
    "Poke": (Name("n", "int"),),
    "Echo": (),
}
SENDER = Name("sender", "agent", local=True)
AMPLE_REQUESTS = [
    "take $small + 1 from world.plenty",
    "take 1 from world.nothing",
    "claim world.plenty",
    "claim world.nothing",
]
CONTESTED_REQUESTS = ["take $small + 1 from world.scarce", "claim world.scarce"]


def with_fields(event: str, fields: list[Name]) -> str:
    return f"{event}({', '.join(field.text for field in fields)})" if fields else event


class AgentWriter(StatementWriter):
    def __init__(self, seed: str, uncertain: bool) -> None:
        super().__init__(seed, uncertain)
        # Only its owner asks a pet, and at one place for each variable, so no two requests meet.
        self.pet_requests = ["take $small + 1 from pet.food", "claim pet.seat"]

    def writers(self, context: Context) -> list[tuple[float, Writer]]:
        found = super().writers(context)
        if context.reach == Reach.NOTHING:
            return found
        found += [(9, self.effect), (0.7, self.circuit)]
        if not context.instant:
            found += [(2 * bool(context.states), self.goto), (1.5, self.listen)]
            if context.depth > 0:
                asks = context.reach == Reach.ALL and context.owner != "world"
                found += [(1.5, self.timeline), (2, self.machine), (3 * asks, self.request)]
        return found

    def effect(self, context: Context) -> Lines:
        users = ("anyone", context.owner, "agents" if context.owner != "world" else "world")
        forms = [form for reach, user, form in EFFECTS if reach <= context.reach and user in users]
        form = self.random.choice(self.usable(forms, context))
        return [self.fill(form.replace("@int", context.trace), context, 1)]

    def goto(self, context: Context) -> Lines:
        jump = f"goto {self.random.choice(context.states)}"
        return [jump if self.odds(0.3) else f"if {self.condition(context)} {{ {jump} }}"]

    def some_fields(self, event: str) -> list[Name]:
        fields = [field._replace(local=True) for field in EVENT_FIELDS[event] if self.odds(0.8)]
        return self.random.sample(fields, len(fields))

    def listen(self, context: Context) -> Lines:
        event = self.random.choice(list(EVENT_FIELDS))
        fields = [] if SENDER in context.names else self.some_fields(event)
        inside = context.seeing(*fields, SENDER) if fields else context
        where = f" where {fields[0].text} != {self.small(context)}" if fields and fields[0].type != "vec2" else ""
        where += f" and {self.condition(inside)}" if where and self.odds(0.3) else ""
        wait = f"wait for {with_fields(event, fields)}{where}"
        return braces("timeout 4 ticks", [wait, *self.mark(inside), *self.block(inside.but(depth=0))])

    def request(self, context: Context) -> Lines:
        forms = AMPLE_REQUESTS + CONTESTED_REQUESTS * 2 * self.uncertain
        asks_pet = context.owner == "Unit" and self.pet_requests and self.odds(0.6)
        form = self.pet_requests.pop(self.random.randrange(len(self.pet_requests))) if asks_pet else None
        lines = self.with_else(self.headed(self.fill(form or self.random.choice(forms), context), context), context)
        return braces("if pet != none", lines) if asks_pet else lines

    def timeline(self, context: Context) -> Lines:
        lines = []
        for _ in range(self.random.randint(1, 3)):
            first = self.random.choice(["0s", "1 tick", "2 ticks", "4 ticks", "0.1s"])
            every = self.random.choice(["", " every 1 tick", " every 2 ticks", " every 3 ticks", " every 50ms"])
            times = f" times {self.random.randint(1, 4)}" if every and self.odds(0.8) else ""
            lines += braces(f"at {first}{every}{times}", self.block(context.handler(Reach.ALL)))
        return braces("timeline", lines)

    def transitions(self, number: int, states: tuple[str, ...], context: Context) -> Lines:
        tests = self.random.sample(["done", "failed", self.condition(context), self.often(context)], number)
        return [f"when {test} -> {self.random.choice([*states * 3, 'succeed', 'fail'])}" for test in tests]

    def machine(self, context: Context) -> Lines:
        states = tuple(self.fresh("S") for _ in range(self.random.randint(1, 3)))
        lines = [f"when {self.condition(context)} -> {self.random.choice(states)}"] if self.odds(0.4) else []
        for state in states:
            own_lines = self.transitions(self.random.randint(1, 3), states, context)
            lines += braces(f"state {state}", own_lines + self.body(context.but(states=states)))
        return braces("machine", lines)

    def circuit(self, context: Context) -> Lines:
        counter, delay, smooth, wire = (self.fresh(prefix) for prefix in ("r", "r", "r", "w"))
        # An untyped block on a cycle would be a float, so only `smooth` may feed back without a type.
        upstream = context.seeing(Name(counter, "int"))
        everything = upstream.seeing(Name(delay, "int"), Name(smooth, "float"))
        lines = [
            self.fill(f"block {counter}: int = ({counter} + $int) % 11", upstream),
            self.fill(f"let {wire} = {counter} + $int", upstream),
            self.fill(f"block {delay} = {wire} - $int", upstream),
            self.fill(f"block {smooth} = {smooth} * 0.5 + $float", everything),
        ]
        for of, source in (("int", self.random.choice([wire, delay])), ("float", smooth)):
            if variables := [name.text for name in context.writable(of) if not name.local]:
                lines.append(self.fill(f"{self.random.choice(variables)} = {source} + ${of}", everything, 1))
        return braces("circuit", self.random.sample(lines, len(lines)))
