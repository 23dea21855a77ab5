"""A world: the steps of a tick, settling, and the life of an agent."""

from collections.abc import Callable

from . import clocked, composites, decorators, effects, leaves  # noqa: F401 (they register their statements)
from .expressions import evaluate
from .inference import declared_type
from .ledger import Ledger
from .parse_expressions import Node
from .program import Owner, Program
from .state import Agent, Attachment, Cell, Scope, Values
from .statements import Task, abort_all
from .values import AGENT, BOOL, FLOAT, INT, Type, zero

MAX_ROUNDS = 16
Action = Callable[[], object]


class World:
    def __init__(self, program: Program, quiet: bool) -> None:
        self.program = program
        self.quiet = quiet
        self.tick = 0
        self.had_faults = False
        self.agents: list[Agent] = []
        self.ledger = Ledger()
        self.lines: list[tuple[int, int, str]] = []
        self.queued: list[tuple[int, Action]] = []
        self.left_over: list[Action] = []
        self.alive_at_round: list[Agent] = []
        self.itself = Agent(-1, program.owners["world"])
        self.populate(self.itself, set(self.itself.kind.behaviours), {}, cloned=False)

    def global_name(self, name: str, scope: Scope) -> Cell | None:
        if constant := self.program.constants.get(name):
            return self.new_cell(constant)
        match name:
            case "tick":
                return Cell(INT, self.tick)
            case "id":
                return Cell(INT, scope.agent.id)
            case "time" | "dt":
                return Cell(FLOAT, (self.tick if name == "time" else 1) / self.program.rate)
            case "self":
                return Cell(Type(scope.owner.name), scope.agent)
            case "world":
                return Cell(Type("world"), self.itself)
        return None

    def new_cell(self, definition: Node) -> Cell:
        scope = Scope(self)
        of = declared_type(definition, scope)
        return Cell(of, evaluate(definition.value, scope) if definition.value else zero(of, self.program.enums))

    def as_value(self, agent: Agent | None) -> Agent | None:
        return None if agent is self.itself else agent

    def living(self) -> list[Agent]:
        return [agent for agent in self.agents if not agent.destroyed]

    def write(self, agent: Agent, text: str) -> None:
        self.lines.append((self.tick, agent.id, f"{self.tick} {agent.label} {text}\n"))

    def output(self) -> str:
        return "".join(text for _, _, text in sorted(self.lines, key=lambda line: line[:2]))

    def start(self, kinds: list[Owner]) -> None:
        self.handle(self.itself, "start", {})
        self.freeze()
        self.settle([])
        self.freeze()
        self.settle([lambda kind=kind: self.give_birth(kind, set(kind.behaviours), {}, None, False) for kind in kinds])

    def step(self, from_host: list[Action]) -> None:
        self.tick += 1
        for agent in self.agents:
            agent.gone = agent.destroyed
        self.freeze()
        if from_host:
            self.settle(from_host)
            self.freeze()
        self.think(self.itself)
        self.freeze()
        for agent in self.living():
            self.think(agent)
        left_over, self.left_over = self.left_over, []
        self.settle(left_over)

    def freeze(self) -> None:
        for agent in (self.itself, *self.living()):
            agent.freeze()

    def in_order(self, agent: Agent) -> list[Owner]:
        return [owner for owner in (*self.program.behaviours, agent.kind) if owner in agent.attached]

    def think(self, agent: Agent) -> None:
        agent.heard, agent.delivered = agent.delivered, []
        for owner in self.in_order(agent):
            for task in agent.attached[owner].tasks:
                if task.node.form != "timeline" or task.result is None:
                    task.tick()
        self.handle(agent, "late", {})
        agent.heard = []

    def handle(self, agent: Agent, moment: str, fields: dict[str, Cell], only: Owner | None = None) -> None:
        for owner in [only] if only else self.in_order(agent):
            for handler in owner.handlers[moment]:
                wanted = (*handler.fields, "sender", "parent", "cloned")
                names = {name: Cell(cell.type, cell.value) for name, cell in fields.items() if name in wanted}
                Task(handler.body, Scope(self, agent, owner, agent.attached[owner].memory, names)).tick()

    def queue(self, sender: Agent, action: Action) -> None:
        self.queued.append((sender.id, action))

    def take_queued(self) -> list[Action]:
        queued, self.queued = self.queued, []
        return [action for _, action in sorted(queued, key=lambda entry: entry[0])]

    def settle(self, opening: list[Action]) -> None:
        actions = opening + self.take_queued()
        for _ in range(MAX_ROUNDS):
            if not actions:
                break
            self.alive_at_round = self.living()
            for action in actions:
                action()
            self.ledger.end_round()
            actions = self.take_queued()
        self.left_over += actions

    def deliver(self, agent: Agent, event: str, fields: dict[str, Cell]) -> None:
        if agent.destroyed or agent.merged_at.get(event) == self.tick:
            return
        if self.program.events[event].merged:
            agent.merged_at[event] = self.tick
        agent.delivered.append((event, fields))
        self.handle(agent, event, fields)

    def broadcast(self, owner: Owner, event: str, fields: dict[str, Cell]) -> None:
        for agent in self.alive_at_round:
            if owner in agent.attached:
                self.deliver(agent, event, fields)

    def reset_variables(self, agent: Agent, owners: list[Owner], values: Values) -> None:
        for owner in owners:
            for name, variable in owner.variables.items():
                fresh = self.new_cell(variable)
                agent.cells.setdefault((owner, name), fresh).set(values.get((owner, name), fresh.value))

    def start_nodes(self, agent: Agent, owner: Owner, cloned: bool) -> None:
        attachment = agent.attached[owner] = Attachment()
        attachment.tasks = [Task(member, Scope(self, agent, owner, attachment.memory)) for member in owner.members]
        self.handle(agent, "attach", {"cloned": Cell(BOOL, cloned)}, only=owner)

    def populate(self, agent: Agent, behaviours: set[Owner], values: Values, cloned: bool) -> None:
        kind, starting = agent.kind, {}
        for name, arguments in kind.uses.items():
            starting |= effects.settings(self.program.owners[name], arguments, Scope(self))
        self.reset_variables(agent, [kind, *kind.behaviours, *behaviours], starting | values)
        agent.frozen, agent.frozen_behaviours = agent.values(), behaviours
        for owner in (*self.program.behaviours, kind):
            if owner in behaviours or owner is kind:
                self.start_nodes(agent, owner, cloned)

    def give_birth(self, kind: Owner, behaviours: set[Owner], values: Values, by: Agent | None, cloned: bool) -> Agent:
        agent = Agent(len(self.agents), kind)
        self.agents.append(agent)
        self.populate(agent, behaviours, values, cloned)
        self.handle(agent, "spawn", {"parent": Cell(AGENT, by), "cloned": Cell(BOOL, cloned)})
        return agent

    def attach(self, agent: Agent, behaviour: Owner, values: Values) -> None:
        for owner in (*behaviour.behaviours, behaviour):
            if owner not in agent.attached:
                self.reset_variables(agent, [owner], values)
                self.start_nodes(agent, owner, cloned=False)

    def detach(self, agent: Agent, behaviour: Owner) -> None:
        for owner in reversed(self.program.behaviours):
            if owner in agent.attached and (owner is behaviour or behaviour in owner.behaviours):
                abort_all(agent.attached[owner].tasks)
                self.handle(agent, "detach", {}, only=owner)
                del agent.attached[owner]

    def destroy(self, agent: Agent) -> None:
        self.handle(agent, "destroy", {})
        abort_all(agent.attached[agent.kind].tasks)
        for behaviour in reversed(self.program.behaviours):
            self.detach(agent, behaviour)
        agent.destroyed = True
