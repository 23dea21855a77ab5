"""Threads, signals, re-entry, forks and the order of collection: each raises or works, and none crashes."""

import gc
import pickle
import signal
import threading
import weakref

import pytest

import etho

CALLS = [
    lambda world: world.step(),
    lambda world: world.hash(),
    lambda world: world.tick,
    lambda world: world.spawn("A"),
    lambda world: world["A"]["n"],
    lambda world: world.agent(0)["n"],
    lambda world: world.agent(0).destroy(),
    lambda world: world.take_logs(),
    lambda world: world.record(),
    lambda world: pickle.dumps(world),
]


def world_that_calls(function):
    world = etho.World(etho.compile("agent A { var n = 0; on tick { N() } }", nodes=[etho.instant(name="N")(function)]))
    world.spawn("A")
    return world


@pytest.mark.parametrize("call", [*CALLS, etho.World.close])
def test_a_node_cannot_call_into_its_world(call):
    world = world_that_calls(lambda: call(world))
    with pytest.raises(etho.StateError, match="running"):
        world.step()
    assert world.tick == world.population == 1


@pytest.mark.parametrize("call", CALLS)
def test_a_closed_world_raises(call):
    with world_that_calls(lambda: None) as world:
        pass
    with pytest.raises(etho.StateError, match="closed"):
        call(world)
    world.close()


def test_other_threads_are_refused_during_a_step_but_may_post():
    inside, done = threading.Event(), threading.Event()
    world = world_that_calls(lambda: inside.set() or done.wait(60))
    post = world.agent(0).poster("n")
    thread = threading.Thread(target=world.step, args=(2,))
    thread.start()
    inside.wait(60)
    try:
        for call in (*CALLS, etho.World.close):
            with pytest.raises(etho.StateError, match="running"):
                call(world)
        post(7)
    finally:
        done.set()
        thread.join()
    assert world.agent(0)["n"] == 7
    world.close()
    with pytest.raises(etho.StateError):
        post(8)


def test_a_step_releases_the_gil_and_ends_on_ctrl_c(world, ctrl_c):
    world.spawn("Unit", 100)
    array = world["Unit"]["x"]

    def interrupt():
        while array[0] < 100:
            pass
        ctrl_c()

    thread = threading.Thread(target=interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            thread.start()
            world.step(10**15)
    finally:
        thread.join()
    world.step()
    assert world["Unit"]["wide"][0] == world.tick / 2


@pytest.fixture
def ctrl_c():
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    assert signal.signal(signal.SIGINT, handler) is signal.default_int_handler


def test_ctrl_c_in_a_node_does_not_change_the_run(ctrl_c):
    @etho.instant
    def Count(call: etho.Call, n: etho.Ref[int]):
        if (call.tick, call.id) == (2, 1):
            ctrl_c()
        n.value += 1

    world = etho.World(etho.compile("agent A { var n = 0; tree { Count(n) } }", nodes=[Count]))
    agents = world.spawn("A", 3)
    with pytest.raises(KeyboardInterrupt):
        world.step(100)
    assert (world.tick, agents["n"].tolist(), world.faults) == (2, [2, 2, 2], [])


def test_ctrl_c_frees_a_node_that_is_stuck(ctrl_c, monkeypatch):
    @etho.instant
    def Hang():
        ctrl_c()
        threading.Event().wait(60)

    monkeypatch.setattr(etho.interrupts, "SECONDS_BEFORE_STUCK", 0.01)
    world = etho.World(etho.compile("world { on tick { Hang() } }", nodes=[Hang]))
    with pytest.raises(KeyboardInterrupt):
        world.step(100)
    assert (world.tick, len(world.faults)) == (1, 1)


def test_a_progress_bar_is_shown_only_when_asked(world, capsys):
    world.step(5)
    assert capsys.readouterr().err == ""
    world.step(7, progress=True)
    assert "7/7" in capsys.readouterr().err


@pytest.mark.parametrize("ticks", [-1, 2**64, 1.0, "1", None])
def test_a_bad_number_of_ticks(world, ticks):
    with pytest.raises((ValueError, TypeError)):
        world.step(ticks)
    assert world.tick == 0


def test_a_world_is_freed_without_the_cycle_collector():
    world = world_that_calls(lambda: None)
    array, recording = world["A"]["n"], world.record()
    world.step()
    freed = weakref.ref(world._session)
    gc.disable()
    try:
        del world, recording
        assert freed() is None and array.stale
    finally:
        gc.enable()


def test_cycles_forks_and_exit_with_worlds_running(script):
    printed = script("""
        import gc, os, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)

        @etho.action
        def Hold(me: etho.Agent):
            try:
                while True:
                    yield
            finally:
                print("closed", flush=True)

        def start(source, count=1, **options):
            world = etho.World(etho.compile(source, nodes=[Hold]), **options)
            world.spawn("A", count)
            world.step()
            return world

        held, plain = "agent A { tree { Hold(self) } }", "agent A { var n = 0; on tick { n += 1 } }"
        start(held).record()
        gc.collect()

        alone, threaded, busy = start(plain), start(plain, 100_000, threads=2), start(plain)
        ticks = busy["A"]["n"]
        threading.Thread(target=busy.step, args=(10**15,), daemon=True).start()
        while ticks[0] < 2:
            pass
        if not os.fork():
            for world in (alone, threaded, busy):
                try:
                    world.step()
                    print(world.tick, flush=True)
                except etho.StateError:
                    print("refused", flush=True)
                world.close()
            os._exit(0)
        assert os.wait()[1] == 0
        last = start(held)
    """)
    assert printed.split()[:4] == ["closed", "2", "refused", "refused"]
