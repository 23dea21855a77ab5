"""Windows and WebAssembly give the same output and hashes as the release build.

ETHO_PLATFORMS holds their commands, with colons between. The builds in ETHO_OTHERS are compared in tests/model.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from distribution.conftest import HOST_OUTPUT
from distribution.test_installed import public_functions
from model.cases import read_case
from model.engine import ROOT, main_build
from model.seeds import case_for
from model.test_same_bits import EXAMPLES

COMMANDS = [shlex.split(entry) for entry in os.environ.get("ETHO_PLATFORMS", "").split(":") if entry]
PLATFORMS = {Path(command[-1]).parent.name: command for command in COMMANDS}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def check_agreement(folder, path, options):
    if not PLATFORMS:
        pytest.skip("ETHO_PLATFORMS is not set")
    arguments = ["run", path, *(option for option in options if option != "--hash"), "--hash"]
    expected = run([*main_build(), *arguments], folder)
    assert re.search(r"[0-9a-f]{16}$", expected[1], re.MULTILINE)
    for name, command in PLATFORMS.items():
        assert run([*command, *arguments, "--threads", "3"], folder) == expected, name


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples(path):
    check_agreement(ROOT, path.relative_to(ROOT), read_case(path.read_text(encoding="utf-8")).options)


def test_a_crowd_that_is_large_enough_for_threads():
    check_agreement(ROOT, "examples/guards.etho", ["--spawn", "Guard=50000", "--ticks", "100"])


@pytest.mark.parametrize("seed", range(8))
def test_random_programs(seed, tmp_path):
    case = case_for(seed, uncertain=True)
    (tmp_path / "case.etho").write_text(case.source, encoding="utf-8")
    check_agreement(tmp_path, "case.etho", case.options)


def test_snapshots_have_the_same_bytes_and_load_everywhere(tmp_path):
    if not PLATFORMS:
        pytest.skip("ETHO_PLATFORMS is not set")
    case = case_for(0, uncertain=True)
    (tmp_path / "case.etho").write_text(case.source, encoding="utf-8")

    def save(command, *arguments):
        (tmp_path / "out.snap").unlink(missing_ok=True)
        run([*command, "run", *arguments, "--save", "out.snap"], tmp_path)
        return (tmp_path / "out.snap").read_bytes()

    start, rest = ["case.etho", *case.options], ["--load", "first.snap", "--ticks", "5"]
    first = save(main_build(), *start)
    (tmp_path / "first.snap").write_bytes(first)
    second = save(main_build(), *rest)
    for name, command in PLATFORMS.items():
        assert (save(command, *start), save(command, *rest)) == (first, second), name


def test_names_and_arguments_in_any_script(tmp_path):
    if not PLATFORMS:
        pytest.skip("ETHO_PLATFORMS is not set")
    (tmp_path / "игра.etho").write_text('use "道具é.etho"\n', encoding="utf-8")
    (tmp_path / "道具é.etho").write_text("event Say(it: text)\nworld { on Say(it) { log it } }\n", encoding="utf-8")
    for name, command in PLATFORMS.items():
        saved = f"{name}-λ.snap"
        words = [*command, "run", "игра.etho", "--ticks", "1", "--send", '1 Say("ž猫") to world', "--save"]
        assert run([*words, saved], tmp_path) == (0, "1 world ž猫\n", ""), name
        assert (tmp_path / saved).exists(), name
        assert run([*command, "run", "--load", saved, "--ticks", "1"], tmp_path) == (0, "", ""), name
        assert "will not write over" in run([*words, "./игра.etho"], tmp_path)[2], name


class Windows:
    """Builds programs and DLLs against the Windows build's DLL, and runs them beside it."""

    def __init__(self, folder):
        *self.wine, program = PLATFORMS["windows"]
        self.folder, self.build = folder, Path(program).parent
        shutil.copy(self.build / "libetho.dll", folder)

    def compile(self, *arguments):
        command = ["x86_64-w64-mingw32-gcc", *arguments, "-I", ROOT / "include", self.build / "libetho.dll.a"]
        assert run(command, self.folder) == (0, "", "")

    def run(self, *command):
        status, output, errors = run([*self.wine, *command], self.folder)
        assert (status, errors) == (0, "")
        return output.replace("\r\n", "\n")


@pytest.fixture
def windows(tmp_path):
    if "windows" not in PLATFORMS:
        pytest.skip("there is no Windows build")
    return Windows(tmp_path)


def test_a_host_runs_with_the_dll(windows):
    windows.compile(ROOT / "examples" / "embed.c", "-o", "host.exe")
    assert windows.run("host.exe") == HOST_OUTPUT


def test_the_command_loads_a_dll_as_a_plugin(windows):
    plugins = ROOT / "examples" / "plugins"
    words = ["run", plugins / "chores.etho", "--spawn", "Robot=9", "--ticks", "4", "--hash", "--plugin"]
    for compiler, name in (("cc", "sequence.so"), ("x86_64-w64-mingw32-gcc", "sequence.dll")):
        command = [compiler, "-shared", "-fPIC", "-I", ROOT / "include", plugins / "random_sequence.c", "-o", name]
        assert run(command, windows.folder) == (0, "", "")
    assert run([*main_build(), *words, "sequence.so"], windows.folder) == (
        0,
        windows.run(windows.build / "etho.exe", *words, "sequence.dll"),
        "",
    )


def test_the_dll_exports_the_public_functions_alone(windows):
    _, listing, _ = run(["x86_64-w64-mingw32-objdump", "-p", "libetho.dll"], windows.folder)
    table = listing.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert set(re.findall(r"\] (\S+)", table)) == public_functions()
