"""Traces, profiles and breakpoints."""

import etho

SOURCE = """agent A {
    var x = 0
    var wide: double
    tree { if x > 1 {
        wide += 1
    } }
}"""


def scene():
    world = etho.World(etho.compile(SOURCE, name="a.etho"))
    return world, world.spawn("A", 4, x=range(4))


def test_a_trace_has_values_and_a_profile_has_counts_and_neither_changes_the_run():
    (world, agents), (twin, _) = scene(), scene()
    wide = agents["wide"]
    world.probe.select(agents[3])
    world.probe.profile()
    world.step()
    points = {point.text: point for point in world.probe.points()}
    assert (points["x > 1"].value, points["wide += 1"].outcome, points["wide += 1"].entries) == (True, "succeeded", 2)
    assert sum(point.seconds for point in points.values()) > 0
    wide[0] = twin["A"]["wide"][0] = 0.5
    world.probe.stop()
    world.step()
    twin.step(2)
    assert world.hash() == twin.hash()


def test_breakpoints_count_their_hits_or_tell_why_they_cannot():
    world, _ = scene()
    world.probe.break_at(*(etho.Breakpoint("a.etho", 5, condition=test) for test in ("x == 3", "unknown")))
    world.step(2)
    hit, broken = world.probe.take_hits()
    assert hit == etho.Hits(times=2, tick=1, agent=3, problem=None)
    assert "unknown" in broken.problem
