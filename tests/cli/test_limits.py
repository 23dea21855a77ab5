"""Each stated limit: what is just within it works, and what is just past it is refused by name, under a cap."""

import resource
import subprocess

import pytest
from conftest import PROGRAM

CAP_BYTES = 2 << 30
CAP_SECONDS = 10  # Of the processor, so a busy machine does not matter.


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))


def capped(etho, name, source, *options):
    command = [PROGRAM, name, etho.write("main.etho", source), *options]
    return subprocess.run(command, cwd=etho.folder, preexec_fn=cap, capture_output=True, text=True)


def capped_run(etho, source, *options):
    return capped(etho, "run", source, "--ticks", "1", "--threads", "1", *options)


def in_tick(code):
    return f"world {{ var n = 0; on tick {{ {code} }} }}"


def doubling_calls(levels):
    trees = "".join(f"tree T{i}(ref n: int) {{ T{i + 1}(n); T{i + 1}(n) }}\n" for i in range(levels))
    return f"{trees}tree T{levels}(ref n: int) {{ n += 1 }}\n{in_tick('T0(n)')}"


def nested_calls(levels):
    trees = "".join(f"tree T{i} {{ T{i + 1}() }}\n" for i in range(levels))
    return f"{trees}tree T{levels} {{ }}\n{in_tick('T0()')}"


def lists(count):
    return "agent A {\n" + "".join(f"var v{i}: list<int, 4096>\n" for i in range(count)) + "}"


def fill_from(count):
    variables = "".join(f"var v{i} = 1.0\n" for i in range(count))
    total = "".join(f" + v{i}" for i in range(count))
    return f"use space\nworld {{ size 4, 4; field f\n{variables}on tick {{ fill f = here.x{total} }} }}"


# The program for a size, a size within the limit, one past it, and words of the refusal.
LIMITS = {
    "source bytes": (lambda size: "#" * size, 64 << 20, (64 << 20) + 1, "limit of 67108864 bytes"),
    "nesting": (lambda size: in_tick("{" * size + "}" * size), 190, 201, "200"),
    "brackets": (lambda size: in_tick("n = " + "(" * size + "1" + ")" * size), 190, 201, "200"),
    "chain": (lambda size: in_tick("n = n" + " + n" * size), 990, 1001, "1000"),
    "expanded nodes": (doubling_calls, 15, 21, "limit of 4000000 nodes"),
    "expanded nesting": (nested_calls, 500, 1201, "1200"),
    "text": (lambda size: in_tick(f'log "{"a" * size}"'), 4096, 4097, "4096"),
    "list": (lambda size: f"world {{ var v: list<int, {size}> }}", 4096, 4097, "4096"),
    "agent bytes": (lists, 63, 64, "limit of 1048576 bytes"),
    "written nodes": (lambda size: in_tick("n += 1\n" * size), 100_000, 9_000_000, "limit of 4000000 nodes"),
    "compiling": (lambda size: f"agent A {{ tree {{ {'destroy;' * size} }} }}", 100_000, 3_900_000, "limit of 1536 MB"),
    "kinds": (lambda size: "".join(f"agent K{i} {{ }}\n" for i in range(size)), 65_535, 65_536, "65535 kinds"),
    "fields": (
        lambda size: "use space\nworld { size 4096, 4096\n" + "".join(f"field f{i}\n" for i in range(size)) + "}",
        2,
        65,
        "memory_bytes",
    ),
    "world size": (lambda size: f"use space\nworld {{ size {size}, 1 }}", 1e18, 1.1e18, "1e18"),
    "duration": (lambda size: f"world {{ tree {{ wait {size}s }} }}", 71_582_788, 71_582_789, "2147483647 ticks"),
    "digits": (lambda size: in_tick(f"n = {size}; log fixed(1.5, n)"), 20, 21, "0 to 20 digits"),
    "numbers in a fill": (fill_from, 30, 31, "32 other numbers"),
    "rate": (lambda size: f"world {{ rate {size} }}", 1_000_000, 1_000_001, "1000000"),
    "cells": (lambda size: f"use space\nworld {{ size 4096, {size}; field f }}", 4096, 4097, "16777216"),
    "agents": (lambda size: f"agent A {{ }}\n{in_tick(f'spawn {size} A')}", 3 << 22, (3 << 22) + 1, "limit agents"),
    "agent work": (lambda size: in_tick(f"repeat {size} {{ n += 1 }}"), 2_000_000, 2_100_000, "limit agent_work"),
    "deliveries": (
        lambda size: (
            f"event E\nagent A {{ on E {{ }} }}\nworld {{ on start {{ spawn 1024 A }}\n"
            f"on tick {{ repeat {size} {{ send E to all A }} }} }}"
        ),
        5120,
        5121,
        "limit deliveries",
    ),
    "queue bytes": (
        lambda size: (
            f"event E(v: list<int, 1000>)\nworld {{ var v: list<int, 1000>\n"
            f"on start {{ spawn {size} A }} }}\nagent A {{ on tick {{ send E(world.v) to self }} }}"
        ),
        24_000,
        26_000,
        "limit queue_bytes",
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_a_limit_holds_from_both_sides(etho, limit):
    program, within, past, words = LIMITS[limit]
    allowed = capped_run(etho, program(within), "--quiet")
    assert allowed.returncode == 0, allowed.stderr[:1000]
    refused = capped_run(etho, program(past), "--quiet")
    assert refused.returncode == 1
    assert words in refused.stderr.splitlines()[0].replace(",", "")


TOOL_LIMITS = {
    "tokens": ("fmt", lambda size: ";" * size, 16_000_000, 16_000_001, "limit of 16000000 words"),
    "layout": ("fmt", lambda size: in_tick("{" * 190 + "#\n" * size + "}" * 190), 80_000, 90_000, "67108864 bytes"),
    "structure": ("graph", lambda size: in_tick("n += 1\n" * size), 50_000, 150_000, "limit of 128 MiB"),
}


@pytest.mark.parametrize("limit", TOOL_LIMITS)
def test_a_limit_of_a_tool_holds_from_both_sides(etho, limit):
    tool, program, within, past, words = TOOL_LIMITS[limit]
    allowed = capped(etho, tool, program(within))
    assert allowed.returncode == 0, allowed.stderr[:1000]
    refused = capped(etho, tool, program(past))
    assert refused.returncode == 1
    assert words in refused.stderr.splitlines()[0]


def test_a_million_agents_that_loop_for_ever_are_stopped(etho):
    source = "agent A { var n = 0\non tick { repeat 2000000000 { n += 1 } } }"
    stopped = capped_run(etho, source, "--spawn", "A=1000000")
    assert stopped.returncode == 1
    (message,) = stopped.stderr.splitlines()
    assert "limit total_work" in message
    assert "main.etho:2" in message


def test_agents_too_large_for_memory_are_refused_before_it_is_taken(etho):
    refused = capped_run(etho, lists(60), "--spawn", "A=5000")
    assert refused.returncode == 1
    assert "memory_bytes" in refused.stderr


@pytest.mark.parametrize(("passed", "other"), [("memory_bytes", "total_work"), ("total_work", "memory_bytes")])
def test_a_world_that_cannot_be_created_names_the_one_limit(etho, passed, other):
    source = """use space
        world { size 1024, 1024; field f; on start { spawn 20000 A } }
        agent A { var n = 0; on spawn { repeat 1000 { n += 1 } } }"""
    refused = capped_run(etho, source, "--limit", f"{passed}=2000000")
    assert refused.returncode == 1
    assert f"limit {passed}" in refused.stderr
    assert other not in refused.stderr
