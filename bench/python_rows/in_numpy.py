"""A crowd tree as vectorised NumPy. Each branch works only on the indexes of the agents that reach it."""

import numpy as np
from make_crowd import Add, Fill, Plan, Select
from numpy.typing import NDArray

Indexes = NDArray[np.intp]


class Crowd:
    def __init__(self, root: Select | Plan, drift: dict[str, float], variables: dict[str, NDArray[np.float32]]) -> None:
        self.root, self.drift, self.variables, self.tick = root, drift, variables, 0
        self.everyone = np.arange(len(variables["s0"]))
        self.plan, self.stage, self.wake = (np.zeros(len(self.everyone), each) for each in ("u2", "u1", "i4"))

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            self.tick += 1
            for name, amount in self.drift.items():
                self.variables[name] += np.float32(amount)
                self.variables[name] -= np.floor(self.variables[name])
            self.run(self.root, self.everyone)

    def run(self, node: Select | Plan, agents: Indexes) -> None:
        if isinstance(node, Plan):
            self.follow(node, agents)
            return
        for (name, limit), branch in zip(node.guards, node.branches, strict=False):
            holds = self.variables[name].take(agents) < np.float32(limit)
            self.run(branch, agents.compress(holds))
            agents = agents.compress(~holds)
        self.run(node.branches[-1], agents)

    def follow(self, plan: Plan, agents: Indexes) -> None:
        stage = self.stage.take(agents) * (self.plan.take(agents) == plan.number)
        self.plan[agents] = plan.number
        arriving = agents.compress(stage == 0)
        for index, step in enumerate(plan.steps):
            if isinstance(step, Add):
                self.variables[step.var][arriving] += np.float32(step.amount)
                continue
            here = np.concatenate((arriving, agents.compress(stage == index)))
            if isinstance(step, Fill):
                values = self.variables[step.var].take(here)
                stays = values < 1
                self.variables[step.var][here] = (values + np.float32(step.rate)) * stays
            else:
                self.wake[arriving] = self.tick + step.ticks
                stays = self.wake.take(here) > self.tick
            self.stage[here] = index
            arriving = here.compress(~stays)
        self.stage[arriving] = 0
