"""Host nodes that are written in Python."""

import pickle
import threading
import traceback
from typing import Annotated

import numpy as np
import pytest

import etho
from etho import Live, Ref


def start(members, *nodes, count=1, head="", **options):
    world = etho.World(etho.compile(f"{head}\nagent A {{ {members} }}", nodes=nodes), **options)
    return world, world.spawn("A", count)


def texts(world):
    return [log.text for log in world.take_logs()]


@etho.action
def Count(call: etho.Call, ticks: int):
    call.state += 1
    return etho.RUNNING if call.state < ticks else etho.SUCCESS


@etho.action(batch=True, name="Count")
def count_all(batch: etho.Batch, ticks: etho.Ints):
    batch.state -= 1 << 33
    return np.where(-batch.state >> 33 < ticks, etho.RUNNING, etho.SUCCESS)


@etho.action
def Forever():
    while True:
        yield


@pytest.mark.parametrize("node", [Count, count_all])
def test_state_lasts_between_updates_and_is_pickled(node):
    world, _ = start('tree { Count(3 + id); log "{id} at {tick}"; idle }', node, count=2)
    world.step(2)
    for each in (pickle.loads(pickle.dumps(world)), world):
        each.step(3)
        assert texts(each) == ["0 at 3", "1 at 4"]


def test_arguments_of_every_type_and_their_defaults():
    seen = []

    @etho.instant
    def See(
        who: etho.Agent | None,
        mood: Annotated[str, "Mood"] = "calm",
        bag: Annotated[tuple[int, ...], "list<int, 3>"] = (1, 2),
        at: etho.Vec2 = (1, 2),
        wide: etho.Double = 0.1,
        text: str = 'a "{b}"\n',
        flag=True,
        scale: float = -1,
    ):
        seen.append((who, mood, bag, at, wide, text, flag, scale))

    _, agents = start("on spawn { See(self); See(none, Mood.sad) }", See, head="enum Mood { calm, sad }")
    rest = ((1, 2), (1, 2), 0.1, 'a "{b}"\n', True, -1)
    assert seen == [(agents[0], "calm", *rest), (None, "sad", *rest)]


def test_a_generator_sees_live_values_and_writes_to_refs():
    @etho.action
    def Sum(total: Ref[int], now: Live[int], first: int):
        while total.value < 6:
            total.value += now.value + first - 1
            yield
        return False

    world, agents = start('var n = 0; tree { fallback { Sum(n, tick, tick); log "{n} at {tick}" } }', Sum)
    world.step(4)
    assert texts(world) == ["6 at 4"] and agents["n"] == 6


@pytest.mark.parametrize(
    "end",
    [
        lambda world: world.step(2),
        lambda world: world["A"][0].destroy(),
        lambda world: world.restore(world.snapshot(restart_generators=True)),
        lambda world: world.close(),
    ],
)
def test_a_generator_is_closed(end):
    closed = []

    @etho.action
    def Hold():
        try:
            yield from Forever()
        finally:
            closed.append(True)

    world, _ = start("tree { timeout 2 ticks { Hold() } }", Hold)
    world.step()
    assert not closed
    end(world)
    assert closed == [True]


def test_clean_up_on_abort_can_write_to_a_ref():
    @etho.action
    def Hold(held: Ref[bool]):
        held.value = True
        try:
            yield from Forever()
        finally:
            held.value = False

    world, agents = start("var held = false; tree { timeout 2 ticks { Hold(held) } else { idle } }", Hold)
    assert [(world.step(), agents[0]["held"])[1] for _ in range(3)] == [True, True, False]


def test_a_running_generator_is_not_pickled_in_silence():
    world, _ = start("tree { Forever() }", Forever)
    pickle.dumps(world)
    world.step()
    with pytest.raises(etho.StateError, match="Forever"):
        pickle.dumps(world)


def test_composites_and_decorators():
    @etho.composite
    def Backwards(call: etho.Call):
        for child in reversed(range(call.children)):
            while (status := (yield call.tick_child(child))) is etho.RUNNING:
                yield
            if not status:
                return False

    @etho.decorator
    def Briefly(call: etho.Call):
        yield call.tick_child()
        assert (yield call.abort_child()) is etho.Status.ABORTED

    body = 'log "never"; fail; log "{tick}"; wait 1 tick; Briefly() { do { idle } finally { log "cut" } }'
    world, _ = start(f"tree {{ Backwards() {{ {body} }} }}", Backwards, Briefly)
    world.step(2)
    assert texts(world) == ["cut", "2"]


def test_a_suspended_node_is_woken_from_another_thread():
    wakers = []

    @etho.action
    def Sleep(call: etho.Call):
        wakers.append(call.wake)
        yield etho.SUSPENDED

    world, _ = start('tree { Sleep(); log "{tick}"; idle }', Sleep)
    world.step(3)
    thread = threading.Thread(target=wakers[0])
    thread.start()
    thread.join()
    world.step(3)
    assert texts(world) == ["4"]
    world.close()
    wakers[0]()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_gets_only_the_agents_that_reach_it(threads):
    @etho.condition(batch=True)
    def Move(batch: etho.Batch, at: Ref[etho.Vec2], wide: Ref[etho.Double], odd: Ref[bool], n: int, by: float):
        assert np.array_equal(batch.ids, n) and len(batch) == len(by)
        at.value[:, 1] += n * by
        wide.value = n / 3
        odd.value = True
        return n % 2 == 1

    members = "var at: vec2; var wide: double; var odd = false; var won = false"
    tree = "tree { check id % 3 == 0; Move(at, wide, odd, id, 0.5); won = true }"
    world, agents = start(f"{members}; {tree}", Move, count=40_000, threads=threads)
    world.step()
    reached = agents.ids % 3 == 0
    assert np.array_equal(agents["at"][:, 1], agents.ids * reached / 2) and not agents["at"][:, 0].any()
    assert np.array_equal(agents["wide"], agents.ids * reached / 3) and np.array_equal(agents["odd"], reached)
    assert np.array_equal(agents["won"], agents.ids % 6 == 3)


def test_a_batch_of_texts():
    @etho.instant(batch=True)
    def Greet(name: Ref[str], ending: str):
        name.value = name.value + ending

    _, agents = start('var name = ""; on spawn { name = "{id}"; Greet(name, "!") }', Greet, count=2)
    assert agents["name"].tolist() == ["0!", "1!"]


def broken_function(now: Live[int]):
    1 / (now.value - 2)


def broken_generator(now: Live[int]):
    yield
    return broken_function(now)


def broken_batch(now: Live[int]):
    broken_function(Live(int(now.value[0])))


@pytest.mark.parametrize(
    "node",
    [etho.action(name="N", batch=f is broken_batch)(f) for f in (broken_function, broken_generator, broken_batch)],
)
def test_an_exception_reaches_the_caller_and_the_world_goes_on(node):
    world, _ = start('tree { fallback { N(tick); log "failed at {tick}" } }', node, count=2)
    with pytest.raises(ZeroDivisionError) as raised:
        world.step(10)
    assert traceback.extract_tb(raised.tb)[-1].name == "broken_function"
    assert world.tick == 2 and texts(world) == ["failed at 2"] * 2
    world.step(10)
    assert world.tick == 12 and texts(world) == []


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("result", [None, "yes", 0.5, etho.RUNNING, np.ones(7, bool)])
def test_a_condition_must_give_true_or_false(batch, result):
    world, _ = start("tree { N() }", etho.condition(name="N", batch=batch)(lambda: result))
    with pytest.raises(etho.EthoError, match="'N'"):
        world.step()


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("value", [1.5, "x", [1, 2, 3], 2**40])
def test_a_ref_takes_only_what_fits(batch, value):
    @etho.instant(batch=batch)
    def Put(n: Ref[int]):
        n.value = value

    world, agents = start("var n = 4; on tick { Put(n) }", Put, count=2)
    with pytest.raises(etho.EthoError):
        world.step()
    assert agents["n"].tolist() == [4, 4]


def test_a_function_that_cannot_be_a_node_is_refused():
    def generator():
        yield

    for node in (len, etho.action(lambda untyped: 1), etho.condition(generator), etho.composite(lambda: True)):
        with pytest.raises(TypeError):
            etho.compile("", nodes=[node])


def test_a_reload_can_replace_the_code_of_a_node():
    def program(amount):
        @etho.instant
        def Add(n: Ref[int]):
            n.value += amount

        return etho.compile("world { var n = 0; on start { Add(n) } on tick { Add(n) } }", nodes=[Add])

    world = etho.World(program(1))
    world.reload(program(10))
    world.step()
    assert world.variables["n"] == 11
