"""A Gymnasium environment: steer a runner to a flag, past guards that a behaviour tree drives."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import etho

SOURCE = """
use space

world { size 40, 40 }

agent Flag { has Body(radius: 1.5) }

agent Runner {
    has Body(radius: 0.7), Bounded(held_in: true)
    var steering: vec2
    var caught = false
    var arrived = false

    on tick {
        vel = steering / max(length(steering), 1) * 9
        caught = count(o in Guard touching) > 0
        arrived = count(o in Flag touching) > 0
    }
}

agent Guard {
    has Body(radius: 1), Bounded(held_in: true)

    tree {
        select {
            when let runner = nearest(o in Runner within 7) {
                timeout 2s { loop { vel = normalize(offset(runner)) * 6 } }
            }
            else { vel = direction(random(0, 360)) * 2; wait 1s }
        }
    }
}
"""
GUARDS = 3
SIZE = 40
TICKS_FOR_AN_ACTION = 3
LONGEST_EPISODE = 600

Vector = NDArray[np.float32]


class TagEnv(gymnasium.Env[Vector, Vector]):
    """The action is the way to run. The observation is the way to the flag and to each guard, in field widths."""

    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,))
        self.observation_space = gymnasium.spaces.Box(-1, 1, (2 + 2 * GUARDS,))
        self.program = etho.compile(SOURCE)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        super().reset(seed=seed)
        self.world = etho.World(self.program, seed=int(self.np_random.integers(2**63)))
        self.runner = self.world.spawn("Runner", pos=(2, self.np_random.uniform(0, SIZE)))
        self.world.spawn("Flag", pos=(SIZE - 2, self.np_random.uniform(0, SIZE)))
        self.world.spawn("Guard", GUARDS, pos=self.np_random.uniform((12, 0), (30, SIZE), (GUARDS, 2)))
        return self.observe(), {}

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        before = self.observe()
        self.runner["steering"] = action
        self.world.step(TICKS_FOR_AN_ACTION)
        after = self.observe()
        caught, arrived = self.runner["caught"], self.runner["arrived"]
        reward = float(np.linalg.norm(before[:2]) - np.linalg.norm(after[:2])) + arrived - caught
        return after, reward, caught or arrived, self.world.tick >= LONGEST_EPISODE, {"arrived": arrived}

    def observe(self) -> Vector:
        others = np.concatenate([self.world["Flag"]["pos"], self.world["Guard"]["pos"]])
        return np.asarray((others - self.runner["pos"]) / SIZE, np.float32).ravel()


gymnasium.register("EthoTag-v0", entry_point=f"{__name__}:TagEnv")
