"""The west stand alone is filled, unless STADIUM_CROWD asks for more: 50000 is the whole example."""

import os

CROWD = int(os.environ.get("STADIUM_CROWD", "2500"))
DOOR_WIDTH = 4

# A step is far shorter than a wall is thick, so whoever passes through one is seen in it.
STEWARD = """
world { rule Watch when tick == 1 { for fan in Fan { attach Watched to fan } } }

behaviour Watched needs Body {
    var before: vec2
    on attach { before = pos }
    on late tick {
        if walls[pos] > 0 { log "in a wall" }
        if distance(before, pos) > 0.2 { log "jumped" }
        if tick % 50 == 0 and any(o in Fan within 0.1) { log "squashed" }
        if abs(pos.y - 110) < 3 and (before.x < 27.5) != (pos.x < 27.5) { log "door {time} {pos.x < 27.5}" }
        before = pos
    }
    on destroy { if depth(pos) > STREET - 1 { log "out" } }
}
"""


def test_all_get_out_through_the_doors_at_a_real_crowd_s_pace(example):
    lines = [line.split()[2:] for line in example("stadium", STEWARD, CROWD=CROWD).lines("--ticks", 9000)]
    assert lines.count(["out"]) == CROWD
    assert {words[0] for words in lines} == {"out", "door"}

    # The flow while there is a queue, without the first and last fifth. Real crowds give about 1.3.
    crossings = [(float(words[1]), 1 if words[2] == "true" else -1) for words in lines if words[0] == "door"]
    steady = crossings[len(crossings) // 5 : -len(crossings) // 5]
    flow = sum(way for _, way in steady) / (steady[-1][0] - steady[0][0]) / DOOR_WIDTH
    print(f"{len(crossings)} crossings, {flow:.2f} persons a metre a second")
    assert len(steady) > 150
    assert 1.15 < flow < 1.45


def test_there_are_seats_for_50000(example):
    assert example("stadium").table("--ticks", 0, "--record", "Fan") == [{"tick": 0, "Fan": 50000}]
