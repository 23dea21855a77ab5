import os
import re
import subprocess
from contextlib import contextmanager
from itertools import groupby
from threading import Timer

import pytest
from PIL import ImageGrab

BOUNTIES = {"Drone": 100, "Turret": 300, "Cruiser": 5000}
SHIP_BLUE = (90, 160, 245)

AUTOPILOT = """
world { rule Board when tick == 1 { attach Autopilot to player } }

behaviour Autopilot needs Controls, Body {
    on tick {
        trigger = true
        arrows = vec2(0, 0)
        if let shot = nearest(o in Plasma within 30) { arrows = -offset(shot) }
        else if let item = nearest(o in Item within 80) { arrows = offset(item) }
        else if let foe = nearest(o in Foe where not o.dead and o.pos.x > pos.x) {
            arrows = vec2(40 - pos.x, foe.pos.y - pos.y)
        }
    }
}
"""


def events(lines):
    """(tick, kind, id, name, first argument) for each event that the host got."""
    found = (re.fullmatch(r"(\d+) (\w+)#(\d+) -> (\w+)\(?([^,)]*).*", line) for line in lines)
    return [(int(each[1]), each[2], int(each[3]), each[4], each[5]) for each in found if each]


def test_waves_come_on_time_and_those_that_fly_past_score_nothing(example):
    out_of_the_way = '1 KeyDown("up") to all Ship'
    rows = example("shooter").table("--ticks", 650, "--send", out_of_the_way, "--record", "Drone,Turret,world.score")
    assert [rows[tick]["Drone"] for tick in (59, 60, 84, 180, 240)] == [0, 1, 2, 6, 7]
    assert [rows[tick]["Turret"] for tick in (419, 420)] == [0, 1]
    assert rows[-1]["Drone"] < 12
    assert rows[-1]["world.score"] == 0


def test_turrets_move_with_the_scrolling(example):
    (turret,) = example("shooter").table("--ticks", 540, "--dump", "Turret")
    assert (turret["vel.x"], turret["pos.x"]) == (0, pytest.approx(335 - 2 * 30))


def test_a_good_pilot_wins_and_the_score_follows_from_the_events(example):
    lines = example("shooter", AUTOPILOT).lines("--ticks", 3600, "--dump", "world")
    heard = events(lines)
    lost = sum(int(amount) for _, kind, _, name, amount in heard if name == "Injured" and kind in BOUNTIES)
    destroyed = [kind for _, kind, _, name, _ in heard if name == "Destroyed"]
    final = dict(zip(lines[-2].split(","), lines[-1].split(","), strict=True))
    assert set(destroyed) == set(BOUNTIES)
    assert (final["phase"], int(final["score"])) == ("won", 10 * lost + sum(BOUNTIES[kind] for kind in destroyed))

    def moments(*wanted):
        return sorted((agent, tick) for tick, _, agent, name, first in heard if (name, first)[: len(wanted)] == wanted)

    assert moments("Sound", "hit") == moments("Injured")
    assert moments("Sound", "explosion") == moments("Dying")
    assert moments("Destroyed") == [(agent, tick + 25) for agent, tick in moments("Dying")]


def test_a_pilot_who_does_nothing_loses_and_gets_a_new_ship(example):
    again = '1000 KeyDown("return") to world'
    rows = example("shooter").table("--ticks", 1000, "--send", again, "--record", "Ship,world.phase")
    stages = [stage for stage, _ in groupby((row["Ship"], row["world.phase"]) for row in rows)]
    assert stages == [(1, "playing"), (0, "lost"), (1, "playing")]


def test_an_injury_flashes(example):
    rows = example("shooter").table("--ticks", 12, "--send", "5 Injure(1, 0) to Ship#0", "--record", "Ship.overlay")
    assert [row["tick"] for row in rows if row["Ship.overlay"] == "flash"] == [5, 6, 7, 8]


@pytest.mark.parametrize(("height", "hits"), [(0, 1), (10.5, 0), (18, 1), (-10.5, 0), (-18, 1), (25, 0)])
def test_shots_hit_the_cruiser_s_boxes_and_pass_between_them(example, height, hits):
    duel = f"""
    world {{ on start {{
        spawn Cruiser(pos: vec2(250, 90), pinned: true)
        spawn Bolt(pos: vec2(200, 90 + {height}))
    }} }}"""
    heard = events(example("shooter", duel).lines("--ticks", 30))
    assert sum((kind, name) == ("Cruiser", "Injured") for _, kind, _, name, _ in heard) == hits


def test_an_item_heals_and_widens_the_fire(example):
    shooter = example("shooter", "world { on start { spawn Item(pos: vec2(55, 90)) } }")
    sends = ["--send", "1 Injure(3, 0) to Ship#0", "--send", '20 KeyDown("space") to all Ship']
    last = shooter.table("--ticks", 20, *sends, "--record", "Item,Bolt,Ship.life")[-1]
    assert (last["Item"], last["Bolt"], last["Ship.life"]) == (0, 3, 4)


@contextmanager
def running(command, **settings):
    """The process is ended afterwards, or after a minute, so that no read of its output waits for ever."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **settings) as process:
        deadline = Timer(60, process.terminate)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.terminate()


def shows_the_ship(display):
    return any(colour == SHIP_BLUE for _, colour in ImageGrab.grab(xdisplay=display).convert("RGB").getcolors(1 << 24))


def test_it_can_be_played_in_a_window(example):
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x360x24", "-nolisten", "tcp", "-noreset"]
    with running(screen, stderr=subprocess.DEVNULL) as server:
        display = f":{server.stdout.readline().strip()}"
        settings = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        settings |= {"SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}

        def xdotool(*words):
            subprocess.run(["xdotool", *words], env=os.environ | settings, check=True, timeout=60)

        with running(example("shooter").command("play", "--size", 640), env=os.environ | settings) as game:
            xdotool("search", "--sync", "--name", "shooter.etho", "windowfocus", "--sync", "keydown", "space")
            assert any(re.search(r"Drone#\d+ -> Destroyed", line) for line in game.stdout)
            assert any(shows_the_ship(display) for _ in game.stdout)
            xdotool("keyup", "space", "key", "Escape")
            game.stdout.read()
            assert game.wait() == 0
