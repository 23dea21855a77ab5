from collections import Counter

import pytest

# All but the last rule log a breach.
REFEREE = """
world {
    rule InWall when any(o in Body where walls[o.pos] > 0) { log "in a wall" }
    rule Tokens when tokens < 0 or tokens > ATTACKERS { log "tokens: {tokens}" }
    rule Crowded when any(o in Cover where o.room < 0 or o.room > 1) { log "cover is shared" }
    rule End when tick == 9000 { log "{stolen > 0} {caught > 0}" }
}
"""


def sentry_at(x, y, angle):
    """A guard that only looks. The intruder stands at (3, 25), and a crate covers x from 7.5 to 10.5 there."""
    return f"""
    behaviour Still needs Body {{ on attach {{ pinned = true }}; on late tick {{ angle = {angle} }} }}
    world {{
        var sentry: Guard
        on start {{ steered = true; spawn Guard(pos: vec2({x}, {y}), angle: {angle}) as sentry }}
        rule Hold when tick == 1 {{ attach Still to sentry }}
    }}"""


@pytest.mark.parametrize(
    ("x", "y", "angle", "is_seen"),
    [(3, 18, 90, True), (3, 18, 150, False), (3, 15, 90, False), (11.5, 25, 180, False), (7, 25, 180, True)],
    ids=["ahead", "aside", "too far", "behind a crate", "before the crate"],
)
def test_sight(example, x, y, angle, is_seen):
    game = example("stealth", sentry_at(x, y, angle), GUARDS=0, HOME="vec2(3, 25)")
    assert (game.table("--ticks", 3, "--record", "world.alert")[-1]["world.alert"] > 0) == is_seen


def test_one_sighting_sends_all_to_search_there_until_the_alert_ends(example):
    game = example("stealth", "world { on start { steered = true } }", ALERT=30.0, HOME="vec2(1.6, 34.4)")
    rows = game.table("--ticks", 1000, "--send", "10 Spotted((47, 18)) to world", "--record", "Guard.duty,pos")

    def duties(tick):
        return {row["Guard.duty"] for row in rows if row["tick"] == tick}

    assert [duties(tick) for tick in (9, 11, 800, 1000)] == [{"patrol"}, {"hunt"}, {"search"}, {"patrol"}]
    arrived = {row["id"] for row in rows if abs(row["Guard.pos.x"] - 47) + abs(row["Guard.pos.y"] - 18) < 4}
    assert len(arrived) == 5


def test_tokens_limit_the_attackers_and_the_rest_take_cover(example):
    rows = example("stealth", GUARDS=10).table("--ticks", 2000, "--record", "Guard.duty")
    counts = Counter((row["tick"], row["Guard.duty"]) for row in rows)
    most = {duty: max(counts[tick, duty] for tick in range(2001)) for duty in ("attack", "cover")}
    assert most["attack"] == 2
    assert most["cover"] > 2


def test_it_plays_itself_by_the_rules(example):
    game = example("stealth", REFEREE)
    assert [line for line in game.lines("--ticks", 9000) if " -> " not in line] == ["9000 world true true"]


def test_the_player_takes_over(example):
    keys = [f'--send=1 KeyDown("up") to {receiver}' for receiver in ("world", "all Intruder")]
    (intruder,) = example("stealth", GUARDS=0).table("--ticks", 300, *keys, "--dump", "Intruder")
    assert intruder["pos.x"] == 3
    assert 1 <= intruder["pos.y"] < 1.2
