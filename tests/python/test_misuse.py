"""Random calls with random arguments. Any may raise; the arrays must stay true, and the interpreter alive."""

import copy
import gc
import os
import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import etho

SEEDS = range(int(os.environ.get("ETHO_MISUSE_SEEDS", "8")))
CALLS = 1500
NAMES = ["x", "wide", "flag", "mood", "at", "key", "name", "friend", "bag", "dies_at", "breeds_at", "Tank.fuel"]
JUNK = [None, -1, 0, 1, 2, 2**31, 2**70, 0.5, float("nan"), "", "calm", "\0", "\ud800", b"x", (), (1, 2), [[1], 2], {}]
EXPECTED = (etho.EthoError, TypeError, ValueError, LookupError, OverflowError)
NODES = """
agent Hosted { var n = 0; tree { timeout 3 ticks { Meddle(self, n) } } on tick { MeddleAll(n) } }
"""


class User:
    def __init__(self, seed, source):
        self.random = random.Random(seed)

        @etho.action
        def Meddle(me: etho.Agent, n: etho.Ref[int]):
            try:
                while self.random.random() < 0.9:
                    n.value = self.junk() if self.random.random() < 0.05 else 1
                    yield
            finally:
                self.meddle()

        @etho.instant(batch=True)
        def MeddleAll(n: etho.Ref[int]):
            self.meddle()

        self.program = etho.compile(source + NODES, nodes=[Meddle, MeddleAll])
        self.worlds, self.arrays, self.things = [], [], []
        self.depth, self.is_alone = 0, True

    def junk(self):
        array = np.zeros(self.random.choice([0, 1, 5, (5, 2)]), self.random.choice(["f4", "i8", "?", "U1", "O"]))
        return self.random.choice([*JUNK, array, array, *self.things[-4:]])

    def or_junk(self, value):
        return value if self.random.random() < 0.85 else self.junk()

    def kept(self, sort):
        return self.or_junk(self.random.choice([each for each in self.things if isinstance(each, sort)] or [None]))

    def keep_array(self, world):
        population = world["Unit"]
        array = population[self.random.choice(NAMES[:6])]
        self.arrays.append((world, population.ids, population["hp"], array[::2]))

    def calls(self, world):
        pick, given, name = self.random.choice, self.or_junk, self.or_junk(self.random.choice(NAMES))
        agent, soon = world.agent(self.random.randrange(40)), self.random.randrange(1, 30)
        return [
            *[lambda: world.step(pick([1, 1, 2, 3, -1]))] * 4,
            *[lambda: self.keep_array(world)] * 3,
            *[lambda: world.spawn("Unit", pick([1, 5, 70]), dies_at=world.tick + soon)] * 2,
            lambda: world.spawn(given("Unit"), pick([5, -1, 2**32, None]), **{name: self.junk()}),
            lambda: world.spawn("Unit", 5, breeds_at=world.tick + np.arange(5)),
            lambda: world.spawn("Hosted", 2),
            lambda: world["Unit"].__setitem__(name, self.junk()),
            lambda: world["Unit"][self.junk()],
            lambda: world.agents(self.junk())[name],
            lambda: pick(self.arrays)[3].fill(1) if self.is_alone else None,
            lambda: self.arrays.pop(self.random.randrange(len(self.arrays))) and None,
            lambda: self.things.clear() if soon == 1 else gc.collect(0),
            lambda: agent.__setitem__(name, self.junk()),
            lambda: agent.poster(name)(self.junk()),
            lambda: agent.attach(given("Tank"), fuel=given(1)) or agent.detach("Tank"),
            lambda: agent.send(given("Poke"), given(1)),
            lambda: setattr(agent, pick(["paused", "period"]), self.junk()),
            lambda: dict(agent),
            lambda: agent.destroy(),
            lambda: world["Unit"][::3].destroy(),
            lambda: (world.take_events(), world.faults, world.draw(), world.hash(), world.touching_pairs()),
            lambda: world.snapshot(given(None), restart_generators=True),
            lambda: world.restore(self.kept(etho.Snapshot)),
            lambda: world.insert(self.kept(etho.Snapshot)) if world.population < 500 else None,
            lambda: world.reload(given(self.program)),
            lambda: world.add(given("agent Pet { var n = 0 }")),
            lambda: pick(world.addons).drop(),
            lambda: world.record(interval=given(4)),
            lambda: pick([etho.Recording.stop, etho.Recording.ticks.fget])(pick(self.recordings())),
            lambda: pick(self.recordings()).diff(self.kept(etho.Recording)),
            lambda: world.seek(self.kept(etho.Recording), given(soon)),
            lambda: world.replay(self.kept(etho.Recording)),
            lambda: world.diff(given(pick(self.worlds))),
            lambda: self.worlds.append(etho.World.load(self.kept((etho.Snapshot, etho.Recording)))),
            lambda: self.worlds.append(copy.copy(world)),
            lambda: world.close() if soon < 5 else None,
        ]

    def recordings(self):
        return [each for each in self.things if isinstance(each, etho.Recording)]

    def meddle(self):
        if self.is_alone and self.depth < 3 and self.random.random() < 0.1:
            self.act()

    def act(self):
        if not self.worlds or self.random.random() < 0.01:
            self.worlds.append(etho.World(self.program, threads=self.random.choice([1, 2])))
        del self.worlds[:-3], self.arrays[:-12], self.things[:-30]
        self.depth += 1
        try:
            self.things.append(self.random.choice(self.calls(self.random.choice(self.worlds)))())
        except EXPECTED:
            pass
        finally:
            self.depth -= 1

    def check_arrays(self):
        """One that is live reaches the very agents that it was made for; one that is not is read-only."""
        checked = 0
        for world, ids, hp, other in self.arrays:
            other.tobytes()
            if len(ids) and hp.stale:
                assert not hp.flags.writeable
            elif len(ids):
                hp[-1] = mark = self.random.randrange(10**9)
                assert world.agent(ids[-1])["hp"] == mark and np.array_equal(world["Unit"].ids, ids)
                checked += 1
        return checked


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use(zoo, seed):
    warnings.simplefilter("ignore", etho.FaultWarning)
    user, checked = User(seed, zoo.source), 0
    for _ in range(CALLS):
        user.act()
        checked += user.check_arrays()
    user.is_alone = False
    assert checked


def test_random_use_from_several_threads(zoo):
    warnings.simplefilter("ignore", etho.FaultWarning)
    users = [User(seed, zoo.source) for seed in range(3)]
    for user in users:
        user.worlds, user.arrays, user.things = users[0].worlds, users[0].arrays, users[0].things
        user.is_alone = False
    with ThreadPoolExecutor(len(users)) as pool:
        list(pool.map(lambda user: [user.act() for _ in range(CALLS * len(SEEDS) // 8)], users))
    for world, *_ in users[0].arrays:
        world.close()
    assert all(hp.stale for _, ids, hp, _ in users[0].arrays if len(ids))
