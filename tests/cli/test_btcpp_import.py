"""What `etho import` prints."""

import re

import pytest
from btcpp_trees import document, holds, script, sequence, trace, tree


def imported(etho, body, more=""):
    result = etho("import", etho.write("t.xml", document(body, more)))
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("body", "statements"),
    [
        (f"<Fallback>{sequence('<C/>', '<A/>')}<B/></Fallback>", "fallback { { C() A() } B() }"),
        (
            "<ReactiveSequence><Inverter><C/></Inverter><A/></ReactiveSequence>",
            "reactive sequence { invert { C() } A() }",
        ),
        ("<Parallel><A/><B/></Parallel>", "parallel all { A() B() }"),
        ('<Parallel success_count="1"><A/><B/></Parallel>', "race { A() B() }"),
        ('<Repeat num_cycles="-1"><A/></Repeat>', "loop { A() }"),
        (
            '<RetryUntilSuccessful num_attempts="3"><A/></RetryUntilSuccessful>',
            "retry 3 { yield_if_fresh(_began1) A() }",
        ),
        ('<Timeout msec="250"><ForceSuccess><A/></ForceSuccess></Timeout>', "timeout 250ms { try { A() } }"),
        ('<Fallback><A _while="n>1"/><B/></Fallback>', "fallback { guard n > 1 { A() } B() }"),
        (f"<WhileDoElse>{holds('n>1')}<A/><B/></WhileDoElse>", "select { when n > 1 { A() } else { B() } }"),
        (sequence('<A _skipIf="n>1" name="go"/>', "<B/>"), "# go if not (n > 1) { A() } B()"),
        ("<ParallelAll><A/><B/></ParallelAll>", "BT_ParallelAll(_bt1, max_failures: 1) { A() B() }"),
        ("<Odd><A/><B/></Odd>", "Odd() { A() B() }"),
    ],
    ids=lambda value: value[:16],
)
def test_statements(etho, body, statements):
    assert statements in " ".join(imported(etho, body).split())


def test_a_subtree_keeps_its_name_and_comments(etho):
    source = imported(etho, '<SubTree ID="Find ball"/>', "<!-- Turns until it sees it. -->" + tree("Find ball", "<A/>"))
    assert "    # Turns until it sees it.\n    tree Find_ball() {\n        A()\n    }\n" in source


def test_long_calls_are_broken_and_still_run(etho):
    ports = " ".join(f'a_rather_long_port_{i}="one, two"' for i in range(9))
    source = imported(etho, f"<A {ports}/>")
    assert max(map(len, source.splitlines())) <= 120 and source.count('"one, two"') == 9
    assert etho("mock", etho.write("t.etho", source), "--ticks=1").stdout == "A:S => SUCCESS\n"


def test_the_model_gives_sorts_before_names_do(etho):
    model = '<root><TreeNodesModel><Condition ID="Ready"/><Action ID="IsDone"/></TreeNodesModel></root>'
    files = etho.write("t.xml", document(sequence("<Ready/>", "<IsDone/>", "<IsNear/>"))), etho.write("m.xml", model)
    sorts = re.findall(r"extern (\w+)", etho("import", *files).stdout)
    assert sorts == ["condition", "action", "condition"]


def test_a_loop_may_leave_its_child_running(etho):
    loop = f'<Repeat num_cycles="{{n}}">{sequence("<A/>", "<B/>")}</Repeat>'
    body = f"<ReactiveSequence>{script('n = n == 1 ? 0 : 1')}{loop}</ReactiveSequence>"
    assert trace(etho, document(body), 3, B="RS") == ["A:S B:R => RUNNING", "=> SUCCESS", "B:S => SUCCESS"]


def test_a_snapshot_keeps_what_the_library_nodes_store(etho):
    counted = sequence('<Sleep msec="100"/>', script("naps+=1"))
    body = f'<ReactiveSequence>{script("n=(n+1)&3")}<Repeat num_cycles="{{n}}">{counted}</Repeat></ReactiveSequence>'
    assert "BT_Root" in imported(etho, body)
    ending = "--dump=Main", "--hash"
    whole = etho("run", "t.xml", "--spawn=Main=20", "--ticks=30", *ending)
    assert etho("run", "t.xml", "--spawn=Main=20", "--ticks=4", "--save=s").returncode == 0
    assert whole.returncode == 0 and etho("run", "t.xml", "--load=s", "--ticks=26", *ending).stdout == whole.stdout


@pytest.mark.parametrize("opening", ["<Inverter>", '<ParallelAll _post="n+=1" _while="n<9" _onHalted="n=0">'])
def test_a_tree_may_be_as_deep_as_the_limit(etho, opening):
    closing = re.sub(r"<(\w+).*", r"</\1>", opening)
    depth = 254 if opening == "<Inverter>" else 60
    assert trace(etho, document(opening * depth + "<A/>" + closing * depth)) == ["A:S => SUCCESS"]


def test_nav2_controls_may_be_as_deep(etho):
    assert trace(etho, document("<RecoveryNode>" * 250 + "<A/>" + "<B/></RecoveryNode>" * 250)) == ["A:S => SUCCESS"]


def test_a_leaf_that_nobody_supplies_is_a_fault_at_its_line(etho):
    result = etho("run", etho.write("t.xml", document(sequence("\n  <A/>"))), "--spawn=Main=1", "--ticks=1")
    assert result.returncode == 1 and result.stderr.startswith("t.xml:4:4: error: the host node 'A' was not supplied")
