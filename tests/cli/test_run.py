import re

import pytest

HELLO = 'agent A { on tick { log "hello" } }\n'
DICE = 'agent A {\n var x = 0.0\n on tick { x += random(); log "{x}" }\n}\n'
TWO_TICKS = ["1 A#0 hello", "2 A#0 hello"]


def test_options_may_come_first_and_use_equals(etho):
    result = etho("run", "--ticks=2", "--spawn=A=1", etho.write("a.etho", HELLO))
    assert (result.returncode, result.stdout.splitlines(), result.stderr) == (0, TWO_TICKS, "")


def test_tick_zero_has_the_world_then_the_spawns_in_order(etho):
    source = """
        world { on start { log "start" } }
        agent A { on spawn { log "a" } }
        agent B { on spawn { log "b" } }
    """
    lines = etho.lines(source, "--ticks", "0", "--spawn", "B=1", "--spawn", "A=0", "--spawn", "A=2")
    assert lines == ["0 world start", "0 B#0 b", "0 A#1 a", "0 A#2 a"]


def test_without_ticks_it_runs_until_no_agent_is_left(etho):
    source = 'world { on tick { log "t" } }\nagent A { tree { wait 2 ticks; destroy } }\n'
    assert etho.lines(source, "--spawn", "A=1") == ["1 world t", "2 world t", "3 world t"]


def test_a_run_of_nothing_says_why(etho):
    result = etho.run(HELLO)
    assert (result.returncode, result.stdout) == (0, "")
    assert "--spawn" in result.stderr


def test_quiet_keeps_events_for_the_host(etho):
    source = 'event Score(n: int, won: bool)\nagent A { on tick { log "x"; send Score(9, true) to host } }\n'
    assert etho.lines(source, "--ticks", "1", "--spawn", "A=1", "--quiet") == ["1 A#0 -> Score(9, true)"]


def test_hash_follows_the_seed_but_not_threads_or_quiet(etho):
    def hash_with(*options):
        return etho.lines(DICE, "--ticks", "3", "--spawn", "A=5000", "--hash", *options)[-1]

    plain = hash_with()
    assert re.fullmatch("[0-9a-f]{16}", plain)
    assert plain == hash_with("--quiet") == hash_with("--seed", "0") == hash_with("--threads", "3")
    assert plain != hash_with("--seed", "18446744073709551615")


def test_stats_go_to_standard_error(etho):
    options = ["--ticks", "4", "--spawn", "A=7", "--quiet", "--threads", "2", "--stats"]
    result = etho.run(HELLO, *options, environment={"ETHO_SIMD": "scalar"})
    stats = dict(re.split(r"  +", line) for line in result.stderr.splitlines())
    assert result.stdout == ""
    assert [stats[name] for name in ("agents", "ticks", "code path", "threads")] == ["7", "4", "scalar", "2"]
    assert float(stats["ticks a second"]) > 0
    assert float(stats["ns an agent-tick"]) > 0


def test_a_fault_is_reported_once_and_the_run_goes_on(etho):
    source = 'agent A {\n var x = 0\n on tick { x = 1 // x }\n on tick { log "on" }\n}\n'
    result = etho.run(source, "--ticks", "3", "--spawn", "A=2")
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 6)
    assert re.fullmatch(r"main\.etho:3:\d+: error: .+ \(A#0, tick 1; 6 times in all\)\n", result.stderr)


def test_limit_on_agents(etho):
    options = ["--ticks", "1", "--limit", "agents=3", "--spawn"]
    assert etho.run(HELLO, *options, "A=3").returncode == 0
    refused = etho.run(HELLO, *options, "A=4")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "--spawn" in refused.stderr


def test_limit_on_work(etho):
    source = "agent A {\n var x = 0\n on tick { repeat 1000 { x += 1 } }\n}\n"
    options = ["--ticks", "1", "--spawn", "A=1"]
    assert etho.run(source, *options).returncode == 0
    assert etho.run(source, *options, "--limit", "agent_work=10").returncode == 1


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_byte_order_mark_and_line_ends(etho, mark, line_end):
    source = mark + line_end.join(["agent A {", '\ton tick { log "café {1.5}" }', "}", ""])
    result = etho.run(source, "--ticks", "1", "--spawn", "A=1", environment={"LC_ALL": "de_DE.UTF-8"})
    assert result.stdout == "1 A#0 café 1.5\n"


def test_two_outputs_may_not_share_a_file(etho):
    result = etho.run("agent A { }", "--ticks", "1", "--save", "out", "--journal", "out")
    assert (result.returncode, result.stderr) == (2, "etho: error: two outputs would both go to out\n")


def test_a_run_that_can_have_no_agents_says_so(etho):
    forgotten = etho("run", etho.write("a.etho", "agent Cat { }"), "--ticks", "3")
    assert (forgotten.returncode, "try --spawn Cat=1" in forgotten.stderr) == (0, True)
    later = etho.write("b.etho", "agent Cat { }\nworld { tree { wait 1s; spawn Cat } }")
    assert etho("run", later, "--ticks", "3").stderr == ""
