import pytest

HELLO = 'agent A { on tick { log "hello" } }\n'
ONE_TICK = "#> --ticks 1 --spawn A=1\n"
PASSING = ONE_TICK + "#= 1 A#0 hello\n" + HELLO
TYPO = "agent A { var health = 1; on tick { helth = 2 } }\n"
FAULTY = 'agent A { var x = 0; on tick { log "before"; x = 1 // x } }\n'
ECHO = 'event Say(words: text)\nworld { on Say(words) { log "{words}" } }\n'


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(PASSING, id="output"),
        pytest.param("\ufeff" + PASSING.replace("\n", "\r\n"), id="byte-order mark and CRLF"),
        pytest.param(PASSING.replace("\n", "\r"), id="CR"),
        pytest.param(HELLO + "  #> --ticks 1\n#> --spawn A=1 # one\n#= 1 A#0 hello", id="lines anywhere"),
        pytest.param("#!/usr/bin/env etho\n#=====\n" + PASSING, id="comments that look alike"),
        pytest.param(ONE_TICK + '#= 1 A#0 a\n#=\n#= b\nagent A { on tick { log "a\\n\\nb" } }', id="empty line"),
        pytest.param("#> --send '1 Say(\"a b\") to world'\n#= 1 world a b\n" + ECHO, id="single quotes"),
        pytest.param('#> --send "1 Say(\\"a\\")"\\ to\\ world\n#= 1 world a\n' + ECHO, id="backslashes"),
        pytest.param(TYPO + "#! 1 helth\n", id="compile error"),
        pytest.param(FAULTY + ONE_TICK + "#! 1 zero\n", id="fault"),
        pytest.param(FAULTY + ONE_TICK + "#! 1 zero\n#= 1 A#0 before\n", id="fault and output"),
        pytest.param(FAULTY + ONE_TICK + "#= 1 A#0 before\n", id="output alone counts"),
    ],
)
def test_passes(etho, source):
    result = etho("test", etho.write("a.etho", source))
    assert (result.returncode, result.stdout, result.stderr) == (0, "1 passed, 0 failed\n", "")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (ONE_TICK + "#= 1 A#0 bye\n" + HELLO, 'expected: "1 A#0 bye"'),
        (ONE_TICK + HELLO, 'printed:  "1 A#0 hello"'),
        (PASSING + "#= 2 A#0 hello\n", "from its line 2"),
        (ONE_TICK + TYPO, "a.etho:2:"),
        (TYPO + "#! 2 helth\n", "line 2"),
        (TYPO + "#! 1 stamina\n", "stamina"),
        (TYPO + "#! 1 helth\n#! 1 stamina\n", "stamina"),
        (PASSING + "#! 3 hello\n", "expected an error"),
        (FAULTY + ONE_TICK + "#! 1 zero\n#= 1 A#0 after\n", "output differs"),
        ("#! helth\n" + TYPO, "#! LINE text"),
        ('#> --send "1 Say\n' + ECHO, "quote"),
        ("#> --tiks 1\n" + HELLO, "--ticks"),
        ("#> --ticks 1 --spawn B=1\n" + HELLO, "--spawn"),
        ("#> other.etho\n" + HELLO, "not an option"),
        ("#> --interactive\n" + HELLO, "interactive"),
        ("#> --spawn A=1\nagent A { }\n", "still alive"),
    ],
)
def test_fails(etho, source, reason):
    result = etho("test", etho.write("a.etho", source))
    assert result.returncode == 1
    assert result.stdout.startswith("FAIL a.etho\n")
    assert reason in result.stdout
    assert result.stdout.endswith("\n0 passed, 1 failed\n")


def test_folders_are_searched_in_order(etho):
    for name in ("suite/z.etho", "suite/deep/er/m.etho", "suite/a.etho"):
        etho.write(name, ONE_TICK + HELLO)
    etho.write("suite/good.etho", PASSING)
    etho.write("suite/library.etho", TYPO)
    etho.write("suite/notes.txt", PASSING)
    (etho.folder / "suite" / "loop").symlink_to(".")
    lines = etho("test", "suite/").stdout.splitlines()
    failures = [line.removeprefix("FAIL ") for line in lines if line.startswith("FAIL ")]
    assert failures == ["suite/a.etho", "suite/deep/er/m.etho", "suite/z.etho"]
    assert lines[-1] == "1 passed, 3 failed"


def test_a_missing_path_fails(etho):
    result = etho("test", etho.write("a.etho", PASSING), "missing")
    assert result.returncode == 1
    assert result.stdout.endswith("\n1 passed, 1 failed\n")


def test_finding_no_test_fails(etho):
    etho.write("suite/library.etho", HELLO)
    result = etho("test", "suite")
    assert (result.returncode, result.stdout) == (1, "0 passed, 0 failed\n")
    assert "no tests found" in result.stderr


def test_blanks_at_the_end_of_a_line_do_not_count(etho):
    source = 'world { on start { log ""; log "a" } }\n#> --ticks 0\n#= 0 world\n#= 0 world a  \n'
    assert etho("test", etho.write("a.etho", source)).stdout == "1 passed, 0 failed\n"


def test_a_folder_is_searched_for_the_ending_in_either_case(etho):
    etho.write("some/A.ETHO", PASSING)
    assert etho("test", "some").stdout == "1 passed, 0 failed\n"
