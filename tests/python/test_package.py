"""What the wheel installs."""

import re
import subprocess
import sysconfig
from importlib import metadata, resources
from pathlib import Path

import pytest

import etho


def test_one_typed_wheel_serves_every_python():
    assert "Tag: cp310-abi3-" in metadata.distribution("etho").read_text("WHEEL")
    assert metadata.version("etho") == etho.__version__
    assert resources.files("etho").joinpath("py.typed").is_file()


def test_the_command_is_installed_and_agrees_with_the_module(tmp_path):
    (tmp_path / "a.etho").write_text('agent A { on tick { log "{random()}" } }')
    command = [Path(sysconfig.get_path("scripts")) / "etho", "run", "a.etho", "--spawn", "A=2", "--ticks", "2"]
    printed = subprocess.run([*command, "--seed", "3"], capture_output=True, text=True, cwd=tmp_path, check=True).stdout
    world = etho.World(etho.load(tmp_path / "a.etho"), seed=3)
    world.spawn("A", 2)
    world.step(2)
    assert printed.splitlines() == list(map(str, world.take_logs()))


@pytest.mark.parametrize("binary", [etho._native.__file__, Path(sysconfig.get_path("scripts")) / "etho"])
def test_only_the_runtimes_of_c_and_cpp_come_from_the_system(binary):
    found = re.findall(r"(\S+?)\.so\S* => (\S+)", subprocess.check_output(["ldd", binary], text=True))
    outside = {name for name, path in found if "etho" not in Path(path).parts[-3:-1]}
    assert "libc" in outside and outside <= {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++"}


def test_importing_needs_no_extra(script):
    loaded = set(script("import sys; print(*sys.modules)").split())
    assert "numpy" in loaded and loaded.isdisjoint({"PIL", "matplotlib", "pandas", "ray", "tqdm"})
