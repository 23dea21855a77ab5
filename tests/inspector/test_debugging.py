"""The debugger's request, where the page's tests do not reach."""

import pytest

CATS = """agent Cat {
    var age = 0
    on tick { age += 1 }
    rule Old when age == 3 + id { log "old" }
}
"""
RULE = {"id": 7, "file": "main.etho", "line": 4, "column": 0, "condition": "", "selectedOnly": False}
RULE["lineText"] = CATS.splitlines()[3]


def look(client, **body):
    return client("debug/look", **{"agent": None, "profile": False, "mayReplay": True, "breakpoints": []} | body)


def values_of(findings):
    return {point["text"]: point["value"]["text"] for point in findings["points"] if "value" in point}


def test_a_past_tick_is_told_without_undoing_what_was_set_since(studio):
    client = studio(CATS, "--spawn", "Cat=2")
    client.step(2)
    client("world/set", agent=1, variable="age", value="50")
    assert not look(client, agent=1, mayReplay=False)["knowsLastTick"]
    assert values_of(look(client, agent=1))["age"] == "2"
    assert client.values(1)["age"] == "50"


def test_the_values_of_an_older_program_are_not_shown(studio):
    client = studio(CATS, "--spawn", "Cat=1")
    client.step()
    client.edit(f"\n{CATS}")
    findings = look(client, agent=0)
    assert (findings["knowsLastTick"], findings["points"]) == (False, [])


def test_a_breakpoint_lasts_through_a_restart_and_rewinding_does_not_hit_it(studio):
    client = studio(CATS, "--spawn", "Cat=2")
    assert look(client, breakpoints=[RULE])["problems"] == [None]
    client("world/restart")
    stops = [client.step()["stop"] for _ in range(6)]
    hits = [{"breakpoint": 7, "agent": agent, "count": 1} for agent in (0, 1)]
    assert stops == [None, None, *hits, None, None]
    client("world/seek", tick=4)
    assert client.step()["stop"] is None


def test_a_breakpoint_does_not_land_on_the_node_that_an_edit_moves_under_it(studio):
    client = studio(CATS, "--spawn", "Cat=1")
    look(client, breakpoints=[RULE])
    client.edit(f"\n{CATS}")
    assert client.step()["stop"] is None


@pytest.mark.parametrize("breakpoints", [3, [3], [RULE | {"line": -1}], [RULE | {"file": None}], [RULE] * 257])
def test_bad_breakpoints_are_refused(studio, breakpoints):
    body = {"agent": None, "profile": False, "mayReplay": False, "breakpoints": breakpoints}
    assert "breakpoints" in studio(CATS).refusal("debug/look", **body)
