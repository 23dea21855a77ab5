import pytest

PICK = """
event Pick(n: int)
event Leave
world { on Pick(n) { log "{n}" } }
agent Hero {
    on Pick(n) { log "{n}" }
    on Leave { destroy }
}
agent Crab { }
"""


def sends(*messages):
    return [word for message in messages for word in ("--send", message)]


def test_receivers(etho):
    options = sends("3 Pick(3) to all Hero", "1 Pick(1) to Hero#1", "2 Pick(n: 2) to world")
    lines = etho.lines(PICK, "--ticks", "3", "--spawn", "Hero=2", *options)
    assert lines == ["1 Hero#1 1", "2 world 2", "3 Hero#0 3", "3 Hero#1 3"]


def test_events_of_one_tick_keep_their_order(etho):
    options = sends("2 Pick(9) to world", "1 Pick(0) to world", "2 Pick(5) to world")
    assert etho.lines(PICK, "--ticks", "2", *options) == ["1 world 0", "2 world 9", "2 world 5"]


def test_a_receiver_that_is_gone_gets_nothing(etho):
    options = sends("1 Leave to Hero#0", "3 Pick(1) to Hero#0", "3 Pick(1) to Hero#99")
    assert etho.lines(PICK, "--ticks", "4", "--spawn", "Hero=1", *options) == []


def test_a_pending_event_keeps_an_empty_world_running(etho):
    assert etho.lines(PICK, *sends("7 Pick(1) to world")) == ["7 world 1"]


@pytest.mark.parametrize(
    ("field_type", "literal", "printed"),
    [
        ("int", "-2147483648", "-2147483648"),
        ("float", "2", "2"),
        ("float", "0.1", "0.1"),
        ("double", "16777217.5", "16777217.5"),
        ("bool", "false", "false"),
        ("text", r'"a, \"b\" to (c)"', 'a, "b" to (c)'),
        ("Mood", "Mood.angry", "angry"),
        ("Mood", "angry", "angry"),
        ("vec2", "vec2(1, -2.5)", "(1, -2.5)"),
        ("vec3", "(1,2,3)", "(1, 2, 3)"),
        ("list<int, 4>", "[1, 2]", "[1, 2]"),
        ("list<int, 4>", "[]", "[]"),
        ("list<A, 4>", "[A#1, none, A#0]", "[A#1, none, A#0]"),
        ("A", "A#1", "A#1"),
        ("A", "A#50", "none"),
    ],
)
def test_literals(etho, field_type, literal, printed):
    source = f'enum Mood {{ calm, angry }}\nevent E(v: {field_type})\nagent A {{ on E(v) {{ log "{{v}}" }} }}\n'
    lines = etho.lines(source, "--ticks", "1", "--spawn", "A=2", *sends(f"1 E({literal}) to A#0"))
    assert lines == [f"1 A#0 {printed}"]


@pytest.mark.parametrize(
    ("message", "complaint"),
    [
        ("Pick(1) to world", "TICK"),
        ("0 Pick(1) to world", "from 1"),
        ("2 Pick(1)", "expected 'to'"),
        ("2 Pick(1 to world", "expected ',' or ')'"),
        ("2 Pick(,) to world", "expected a value"),
        ('2 Pick("a) to world', "closing"),
        ("2 Pick(vec2(1)) to world", "expected ','"),
        ("2 Pick(1) to Hero", "expected '#'"),
        ("2 Pick(1) to world now", "nothing more"),
    ],
)
def test_malformed_message(etho, message, complaint):
    result = etho.run(PICK, *sends(message))
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("message", "complaint"),
    [
        ("2 Pikc(1) to world", "Pick"),
        ("2 Pick(1) to Hreo#0", "Hero"),
        ("2 Pick(1) to all Hreo", "Hero"),
        ("2 Pick(true) to world", "Pick(true)"),
        ("2 Pick(1, 2) to world", "Pick(1, 2)"),
        ("2 Pick to world", "Pick to"),
    ],
)
def test_a_message_that_does_not_fit_is_found_before_the_run(etho, message, complaint):
    result = etho.run(PICK, "--spawn", "Hero=1", *sends("1 Pick(1) to world", message))
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_a_receiver_of_another_kind(etho):
    result = etho.run(PICK, "--ticks", "2", "--spawn", "Crab=1", *sends("1 Pick(1) to Hero#0"))
    assert result.returncode == 2
    assert "Crab, not Hero" in result.stderr
