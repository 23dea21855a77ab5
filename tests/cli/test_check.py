import re

import pytest

GOOD = "agent A { var health = 1 }\n"
BAD = "agent A {\n    var health = 1\n    on tick { helth = 2 }\n    on tick { health = stamina }\n}\n"


def test_good_programs_print_nothing(etho):
    result = etho("check", etho.write("a.etho", GOOD), etho.write("empty.etho", ""))
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_diagnostic_has_place_line_marker_and_nearest_name(etho, command):
    result = etho(command, etho.write("bad.etho", BAD))
    assert (result.returncode, result.stdout) == (1, "")
    heading, *excerpt = result.stderr.splitlines()
    assert re.match(r"bad\.etho:3:15: error: .*helth.*health", heading)
    shown = next(index for index, line in enumerate(excerpt) if "on tick { helth = 2 }" in line)
    assert excerpt[shown + 1].index("^") == excerpt[shown].index("helth")


def test_all_errors_of_all_files_are_reported(etho):
    result = etho("check", etho.write("a.etho", BAD), etho.write("b.etho", BAD), etho.write("c.etho", GOOD))
    assert result.returncode == 1
    places = re.findall(r"^(\w+\.etho:\d+):\d+: error: ", result.stderr, re.MULTILINE)
    assert places == ["a.etho:3", "a.etho:4", "b.etho:3", "b.etho:4"]


def test_byte_order_mark_and_crlf_do_not_change_diagnostics(etho):
    clean = etho("check", etho.write("a.etho", BAD)).stderr
    assert "helth" in clean
    assert etho("check", etho.write("a.etho", "\ufeff" + BAD.replace("\n", "\r\n"))).stderr == clean


def test_a_warning_leaves_the_status_alone(etho):
    source = 'agent A { on tick { cooldown 1s { log "a" }; log "b" } }\n'
    result = etho("check", etho.write("a.etho", source))
    assert result.returncode == 0
    assert ": warning: " in result.stderr


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("path", ["missing.etho", "folder"])
def test_a_file_that_cannot_be_read(etho, command, path):
    (etho.folder / "folder").mkdir()
    result = etho(command, path)
    assert (result.returncode, result.stdout) == (1, "")
    assert path in result.stderr
