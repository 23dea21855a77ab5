"""The model and the generator on their own; no engine is needed."""

import pytest

from .cases import Case, expected_output, read_case, write_case
from .engine import ROOT
from .errors import Unsupported
from .seeds import case_for
from .shrink import shrink
from .simulate import simulate

TEXTS = {
    f"{folder}/{path.stem}": path.read_text(encoding="utf-8")
    for folder in ("trees", "agents")
    for path in sorted((ROOT / "tests" / "cases" / folder).glob("*.etho"))
    if not path.name.startswith("error-")
}


def logs(members, ticks=1, agents=1, others=""):
    outcome = simulate(Case(f"{others}\nagent A {{ {members} }}", ["--ticks", str(ticks), "--spawn", f"A={agents}"]))
    return [line.replace(" A#0", "") for line in outcome.output.splitlines()], outcome.status


def test_there_are_cases():
    assert {name.partition("/")[0] for name in TEXTS} == {"trees", "agents"}


@pytest.mark.parametrize("name", TEXTS)
def test_gives_the_expected_output(name):
    assert simulate(read_case(TEXTS[name])).output == expected_output(TEXTS[name])


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("d + 0.2", "0.30000000000000004"),
        ("float(d + 0.2)", "0.3"),
        ("d + f", "0.20000000149011612"),
        ("f * 0.000001", "1e-7"),
        ("1000000000000000000000.0", "1e21"),
        ("-7.5 // 2", "-4"),
        ("-7.5 % 2", "0.5"),
        ("ceil(-f)", "-0"),
        ("normalize(vec2(3, 4))", "(0.6, 0.8)"),
        ("normalize(vec3(0, 0, 0))", "(0, 0, 0)"),
        ("max(1.0, sqrt(-f))", "nan"),
        ("max(sqrt(-f), 1.0)", "1"),
        ("if f > 0 then 16777217 else f", "16777216"),
    ],
)
def test_numbers(expression, printed):
    assert logs(f'var d: double = 0.1; var f = 0.1; on tick {{ log "{{{expression}}}" }}') == ([f"1 {printed}"], 0)


def test_a_faulting_guard_aborts_its_body_and_fails():
    tree = 'tree { fallback { guard 4 // (2 - tick) > 0 { do { idle } finally { log "out" } }; log "failed" } }'
    assert logs(tree, ticks=2) == (["2 out", "2 failed"], 1)


def test_a_line_that_reads_a_faulted_wire_keeps_its_value():
    members = 'var x = 0; var y = 0; circuit { let w = 6 // (2 - tick); x = w; y = tick }; on tick { log "{x} {y}" }'
    assert logs(members, ticks=3) == (["1 6 1", "2 6 2", "3 -6 3"], 1)


def test_a_claim_is_held_until_its_body_ends():
    members = 'tree { claim world.seats { wait 1 tick }; idle }; on tick { log "{world.seats}" }'
    assert logs(members, ticks=4, others="world { var seats = 1 }") == (["1 1", "2 0", "3 0", "4 1"], 0)


@pytest.mark.parametrize(
    "statement", ["take 1 from world.food { }", "chance 0.5 { }", "choose { fail; fail }", "check random() > 0.5"]
)
def test_refuses_to_guess_a_draw(statement):
    with pytest.raises(Unsupported):
        logs(f"tree {{ {statement} }}", agents=2, others="world { var food = 1 }")


def test_generated_programs_run_with_and_without_faults():
    outcomes = [simulate(case_for(seed, population=2)) for seed in range(16)]
    assert {outcome.status for outcome in outcomes} == {0, 1}
    assert all(outcome.output.count("\n") > 10 for outcome in outcomes)


def test_a_saved_case_reads_back():
    case = case_for(1, population=3)
    output = simulate(case).output
    text = write_case(case, output)
    assert read_case(text).options == case.options
    assert simulate(read_case(text)).output == expected_output(text) == output


def test_shrinking_keeps_only_what_matters():
    lines = ["agent A {", "tree {", "if true {", 'log "a"', 'log "b"', "} else {", "fail", "}", "idle", "}", "}"]

    def logs_b(case):
        return case.source.startswith("agent A {\ntree {") and " b\n" in simulate(case).output

    small = shrink(Case("\n".join(lines), ["--ticks", "9", "--spawn", "A=5"]), logs_b)
    assert small == Case('agent A {\ntree {\nlog "b"\n}\n}\n', ["--ticks", "1", "--spawn", "A=1"])
