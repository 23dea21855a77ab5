"""A crowd tree in py_trees, one for each agent. Its leaves use a plain dict, which is faster than a blackboard."""

from make_crowd import Add, Fill, Plan, Select, Wait
from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

Variables = dict[str, float]


class Below(Behaviour):
    def __init__(self, variables: Variables, variable: str, limit: float) -> None:
        super().__init__("below")
        self.variables, self.variable, self.limit = variables, variable, limit

    def update(self) -> Status:
        return Status.SUCCESS if self.variables[self.variable] < self.limit else Status.FAILURE


class Step(Behaviour):
    def __init__(self, variables: Variables, step: Add | Fill | Wait) -> None:
        super().__init__("step")
        self.variables, self.step, self.updates = variables, step, 0

    def initialise(self) -> None:
        self.updates = 0

    def update(self) -> Status:
        step, variables = self.step, self.variables
        if isinstance(step, Add):
            variables[step.var] += step.amount
            return Status.SUCCESS
        if isinstance(step, Wait):
            self.updates += 1
            return Status.SUCCESS if self.updates > step.ticks else Status.RUNNING
        is_full = variables[step.var] >= 1
        variables[step.var] = 0.0 if is_full else variables[step.var] + step.rate
        return Status.SUCCESS if is_full else Status.RUNNING


def build(node: Select | Plan, variables: Variables) -> Behaviour:
    if isinstance(node, Plan):
        return Sequence("plan", True, [Step(variables, step) for step in node.steps])
    guarded: list[Behaviour] = [
        Sequence("when", False, [Below(variables, *guard), build(branch, variables)])
        for guard, branch in zip(node.guards, node.branches, strict=False)
    ]
    return Selector("select", False, [*guarded, build(node.branches[-1], variables)])


class Crowd:
    def __init__(self, root: Select | Plan, drift: Variables, agents: list[Variables]) -> None:
        self.drift, self.agents = drift, agents
        self.trees = [build(root, variables) for variables in agents]

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            for variables, tree in zip(self.agents, self.trees, strict=True):
                for name, amount in self.drift.items():
                    variables[name] = (variables[name] + amount) % 1
                tree.tick_once()
