"""Stopping a run, saving it and going on changes nothing; and no edit leaves an entry without its one ending."""

import random
import re
from collections import Counter

import pytest

from .cases import read_case
from .engine import configurations, main_build
from .seeds import case_for, seeds
from .test_same_bits import EXAMPLES

MOST_TICKS = 60


def split_options(options):
    """The ticks, the options that start a run, and the host's events with their ticks."""
    pairs = [
        (name, options[i + 1]) for i, name in enumerate(options) if name in ("--ticks", "--spawn", "--seed", "--send")
    ]
    ticks = min([MOST_TICKS, *(int(value) for name, value in pairs if name == "--ticks")])
    starts = [word for pair in pairs if pair[0] in ("--spawn", "--seed") for word in pair]
    return ticks, starts, [(int(value.split()[0]), value) for name, value in pairs if name == "--send"]


def run(configuration, path, *options, sends=(), after=0, until=0):
    events = [word for tick, text in sends if after < tick <= until for word in ("--send", text)]
    done = configuration.call(["run", str(path), "--threads", str(configuration.threads), *map(str, options), *events])
    assert done.outcome.status in (0, 1), done.errors
    return done.outcome.output


def check_broken_run(path, edited, options, turn, folder):
    ticks, starts, sends = split_options(options)
    stop = random.Random(turn).randint(0, ticks)
    first, second = random.Random(turn).sample(configurations(main_build(), turn), 2)
    saved, whole_end, broken_end = (folder / name for name in ("saved", "whole", "broken"))
    whole = run(first, path, *starts, "--ticks", ticks, "--hash", "--save", whole_end, sends=sends, until=ticks)
    before = run(second, path, *starts, "--ticks", stop, "--save", saved, sends=sends, until=stop)
    rest = ("--load", saved, "--ticks", ticks - stop, "--hash", "--save", broken_end)
    assert before + run(second, edited, *rest, sends=sends, after=stop, until=ticks) == whole
    assert edited != path or broken_end.read_bytes() == whole_end.read_bytes()


@pytest.mark.parametrize("seed", seeds(12))
def test_random_programs(seed, tmp_path):
    case = case_for(seed, uncertain=True)
    path, edited = tmp_path / "main.etho", tmp_path / "edited.etho"
    path.write_text(case.source, encoding="utf-8")
    edited.write_text(f"# A note.\n\nagent Unrelated {{ tree {{ wait 1s }} }}\n{case.source}", encoding="utf-8")
    check_broken_run(path, edited if seed % 2 else path, case.options, seed, tmp_path)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path, tmp_path):
    check_broken_run(path, path, read_case(path.read_text(encoding="utf-8")).options, EXAMPLES.index(path), tmp_path)


def tree(shape, edits, depth=0):
    """A statement drawn from `shape`, with some of its parts drawn from `edits` instead."""
    own = random.Random(shape.random())
    if edits and edits.random() < 0.12:
        own = random.Random(edits.random())
    if depth == 4 or own.random() < 0.15:
        return own.choice(["idle", "wait 2 ticks", "wait 5 ticks", "let k = tick; wait 3 ticks; n = k", "fail"])
    a, b = (f"{{ {tree(own, edits, depth + 1)} }}" for _ in range(2))
    guarded = f'log "in"; do {a} finally {{ log "out" }}'
    forms = [f"{a}; {b}", f"parallel all {{ {a}; {b} }}", f"race {{ {a}; {b} }}", f"fallback {{ {a}; {b} }}"]
    forms += [f"select {{ when (tick + id) % 7 < 4 {a} else {b} }}", f"timeout 4 ticks {a} else {b}", f"loop {a}"]
    forms += [f"machine {{ state S {{ when done -> T; {a} }} state T {b} }}", f"reactive sequence {{ {a}; {b} }}"]
    return own.choice([*forms, f"repeat 2 {a}", *[guarded] * 5])


@pytest.mark.parametrize("seed", seeds(12))
def test_random_edits_end_every_entry_once(seed, tmp_path):
    configuration = configurations(main_build(), seed)[-1]
    path, saved, output = tmp_path / "main.etho", tmp_path / "saved", ""
    for version in range(4):
        body = tree(random.Random(seed), random.Random(f"{seed} {version}"))
        ending = "on tick { destroy }" if version == 3 else ""
        path.write_text(f"agent A {{ var n = 0; tree {{ {body} }}\n{ending} }}", encoding="utf-8")
        start = ("--load", saved) if version else ("--spawn", "A=7")
        output += run(configuration, path, *start, "--ticks", 3 + seed % 4, "--save", saved)
    open_entries = Counter()
    for agent, word in re.findall(r"(A#\d+) (in|out)", output):
        open_entries[agent] += 1 if word == "in" else -1
        assert open_entries[agent] >= 0
    assert saved.exists() and not +open_entries
