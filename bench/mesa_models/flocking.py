"""examples/flocking.etho in Mesa, where birds move one after another in a random order."""

# mypy: disable-error-code="import-not-found, import-untyped, misc"

import numpy as np
from mesa import Model
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent

SIGHT, ELBOW_ROOM = 15, 1
COHERE, MATCH, SEPARATE = 0.03, 0.05, 0.015


class Bird(ContinuousSpaceAgent):
    def __init__(self, model: "Flocking") -> None:
        super().__init__(model.space, model)
        self.position = model.rng.random(2) * model.space.size
        self.velocity = model.rng.uniform(-1, 1, 2)
        self.velocity /= np.linalg.norm(self.velocity)
        self.seen = 0

    def step(self) -> None:
        others, distances = self.get_neighbors_in_radius(SIGHT)
        self.seen = len(others)
        if others:
            offsets = self.space.calculate_difference_vector(self.position, agents=others)
            steering = (
                COHERE * offsets.sum(axis=0)
                + MATCH * np.sum([other.velocity for other in others], axis=0)
                - SEPARATE * offsets[distances < ELBOW_ROOM].sum(axis=0)
            )
            self.velocity += steering / self.seen
            self.velocity /= np.linalg.norm(self.velocity)
        self.position = self.position + self.velocity


class Flocking(Model):
    def __init__(self, side: int, birds: int) -> None:
        super().__init__(seed=1)
        self.space = ContinuousSpace([[0, side], [0, side]], torus=True, random=self.random, n_agents=birds)
        Bird.create_agents(self, birds)

    def step(self) -> None:
        self.agents.shuffle_do("step")

    def summary(self) -> float:
        """The birds that a bird sees, on average."""
        return sum(bird.seen for bird in self.agents) / len(self.agents)
