import math

import pytest

SIDE, SPEED = 150, 30


def birds_after(example, ticks):
    rows = example("flocking").table("--ticks", ticks, "--dump", "Bird")
    return [(complex(row["pos.x"], row["pos.y"]), complex(row["vel.x"], row["vel.y"]) / SPEED) for row in rows]


def shortest(way):
    return complex(math.remainder(way.real, SIDE), math.remainder(way.imag, SIDE))


def in_sight(bird, birds):
    others = ((shortest(pos - bird[0]), course) for pos, course in birds if pos != bird[0])
    return [(way, course) for way, course in others if abs(way) <= 15]


def test_a_tick_follows_the_three_rules(example):
    before, after = birds_after(example, 20), birds_after(example, 21)
    assert len(after) == 400
    for bird, (pos, course) in zip(before, after, strict=True):
        seen = in_sight(bird, before)
        steering = sum(0.03 * way + 0.05 * other - (0.015 * way if abs(way) < 1 else 0) for way, other in seen)
        expected = bird[1] + steering / max(len(seen), 1)
        assert course == pytest.approx(expected / abs(expected), abs=1e-4)
        assert shortest(pos - bird[0]) == pytest.approx(course, abs=1e-4)


def agreement(birds):
    """1 if every bird flies as those that it sees, and 0 if their courses are unrelated."""
    cosines = [(course / bird[1]).real for bird in birds for _, course in in_sight(bird, birds)]
    return sum(cosines) / len(cosines)


def test_flocks_form(example):
    assert abs(agreement(birds_after(example, 0))) < 0.1
    assert agreement(birds_after(example, 600)) > 0.9
