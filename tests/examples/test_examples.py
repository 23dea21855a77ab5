"""What the examples should do, beyond the `#=` lines that `etho test` checks."""

import csv
import os
import pty
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve()
PLAY = [PROGRAM, "run", EXAMPLES / "dialogue.etho", "--prompt", "Ask", "--interactive", "Pick({}) to all Hero"]


def lines_of(*command, typed=""):
    result = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


def run_guards(*options):
    return lines_of(PROGRAM, "run", EXAMPLES / "guards.etho", "--spawn", "Guard=5000", *options)


def guards_after(ticks, seed=0):
    return list(csv.DictReader(run_guards("--ticks", str(ticks), "--seed", str(seed), "--dump", "Guard")))


@pytest.mark.parametrize("seed", range(3))
def test_guards_are_found_at_every_activity(seed):
    counts = Counter(guard["activity"] for guard in guards_after(300, seed))
    assert set(counts) == {"patrol", "investigate", "chase", "flee", "rest"}
    assert min(counts.values()) >= 100


def test_resting_guards_stand_still_and_only_the_hurt_flee():
    guards = guards_after(900)
    assert {(guard["vel.x"], guard["vel.y"]) for guard in guards if guard["activity"] == "rest"} == {("0", "0")}
    assert max(float(guard["health"]) for guard in guards if guard["activity"] == "flee") < 35


def test_guards_log_nothing_and_threads_change_nothing():
    one, three = (run_guards("--ticks", "300", "--hash", "--threads", threads) for threads in "13")
    assert len(one) == 1
    assert one == three


def play(picks):
    return lines_of(*PLAY, typed="\n".join(picks.split()))


def test_the_dialogue_can_be_won():
    lines = play("1 2 1  1 1 2 3 3  2  1 3  3 1")
    assert lines.count("Mara: A new face! Welcome.") == 1
    assert "You are on the square, with 12 gold." in lines
    assert lines[-1] == "You cross with dry boots. The end."


@pytest.mark.parametrize(
    ("picks", "reply"),
    [
        ("9", "Pick a number from 1 to 3."),
        ("3 1", "Keeper: That is not 10."),
        ("3 2", "The river takes your purse. The end."),
        ("1 1 1 1", "Mara: Come back when you can pay for it."),
        ("1 2 2 3 2", "The hatch is locked."),
        ("1 2 1 3 2", "It is too dark to go down."),
        ("1 2 1 1 1 3 3 2", "Your lantern finds a hungry goat. It will not budge."),
    ],
)
def test_the_dialogue_branches(picks, reply):
    assert reply in play(picks)


def test_the_dialogue_prompts_on_a_terminal():
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, b"3\n2\n")
        result = subprocess.run(PLAY, stdin=terminal, capture_output=True, text=True, timeout=120)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert (result.returncode, result.stderr) == (0, "> > ")
    assert result.stdout.endswith("The end.\n")


def test_the_c_host(tmp_path):
    host = tmp_path / "embed"
    flags = ["-std=c11", "-Wall", "-Wextra", "-I", ROOT / "include", "-lm", "-pthread"]
    lines_of("cc", EXAMPLES / "embed.c", PROGRAM.parent / "libetho.a", *flags, "-o", host)
    assert lines_of(host) == ["sound: bark", "sound: bark", "tick 16: Dog lies down", "barks: 2"]
