import re
from pathlib import Path

import pytest

COMMANDS = ["run", "play", "check", "import", "mock", "test", "inspect", "replay", "diff"]
PROGRAM = 'event Poke(n: int)\nagent Guard { var speed = 1.5; on tick { log "hi" } }\n'


@pytest.mark.parametrize("word", ["help", "--help", "-h"])
def test_help_lists_the_commands(etho, word):
    result = etho(word)
    assert (result.returncode, result.stderr) == (0, "")
    assert all(f"etho {command}" in result.stdout for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(etho, command):
    result = etho(command, "--help")
    assert result.returncode == 0
    assert result.stdout.startswith(f"Usage: etho {command} ")
    assert etho("help", command).stdout == result.stdout


def test_version(etho):
    assert re.fullmatch(r"etho \d+\.\d+\.\d+\n", etho("--version").stdout)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Usage"),
        (["rnu"], "did you mean 'run'?"),
        (["help", "chekc"], "did you mean 'check'?"),
        (["--verison"], "did you mean '--version'?"),
        (["frobnicate"], "see 'etho help'"),
        (["run"], "etho run FILE"),
        (["check"], "etho check FILE"),
        (["test"], "etho test PATH"),
        (["check", "--fast", "a.etho"], "'--fast'"),
        (["run", "a.etho", "--seek", "1"], "'etho run' does not take --seek"),
        (["replay"], "etho replay FILE"),
        (["diff", "a"], "etho diff A B"),
        (["run", "--load", "a", "--watch"], "needs the program's file"),
        (["run", "a.etho", "--speed", "0"], "above 0"),
        (["run", "a.etho", "b.etho"], "only one file"),
    ],
)
def test_wrong_call(etho, words, message):
    result = etho(*words)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tikcs", "1"], "did you mean '--ticks'?"),
        (["--ticks"], "needs a value"),
        (["--ticks", "-1"], "whole number"),
        (["--ticks", "1.5"], "whole number"),
        (["--ticks="], "whole number"),
        (["--seed", "18446744073709551616"], "whole number"),
        (["--threads", "0"], "from 1"),
        (["--quiet=yes"], "takes no value"),
        (["--spawn", "Guard"], "Kind=N"),
        (["--spawn", "Guard=many"], "'many'"),
        (["--limit", "agnets=5"], "did you mean 'agents'?"),
        (["--count", "Guard"], "Kind.variable"),
        (["--interactive=Poke(1) to world"], "needs a {}"),
    ],
)
def test_malformed_option(etho, options, message):
    result = etho.run(PROGRAM, *options)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--spawn", "Gaurd=1"], "Guard"),
        (["--dump", "Gaurd"], "Guard"),
        (["--count", "Guard.sped"], "speed"),
        (["--count", "Guard.speed"], "not an enum"),
        (["--prompt", "Poek"], "Poke"),
    ],
)
def test_unknown_name_is_found_before_the_run(etho, options, message):
    result = etho.run(PROGRAM, "--ticks", "1", "--spawn", "Guard=1", *options)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_code_path_that_the_machine_lacks(etho):
    result = etho.run(PROGRAM, "--ticks", "1", environment={"ETHO_SIMD": "abacus"})
    assert result.returncode == 2
    assert "ETHO_SIMD=abacus" in result.stderr


@pytest.mark.parametrize("command", ["run", "check"])
def test_double_dash_ends_the_options(etho, command):
    assert etho(command, "--", etho.write("--help", PROGRAM)).stdout == ""


@pytest.mark.parametrize("command", ["run", "play", "replay"])
def test_the_manual_names_every_option(etho, command):
    manual = (Path(__file__).resolve().parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    options = re.findall(r"^  (--[\w-]+)", etho("help", command).stdout, re.MULTILINE)
    assert options
    assert [option for option in options if f"| `{option}" not in manual] == []
