"""Each way of getting Etho is tested by building and running a host outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve().parent
HOST_OUTPUT = "sound: bark\nsound: bark\ntick 16: Dog lies down\nbarks: 2\n"


class Project:
    """A folder with examples/embed.c in it, as host.c."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copy(ROOT / "examples" / "embed.c", folder / "host.c")

    def run(self, *command, **variables):
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def describe(self, text, languages="C"):
        start = f"cmake_minimum_required(VERSION 3.16)\nproject(host LANGUAGES {languages})\n"
        (self.folder / "CMakeLists.txt").write_text(start + text)

    def build(self, *options):
        self.run("cmake", "-G", "Ninja", "-S", ".", "-B", "out", *options)
        self.run("cmake", "--build", "out")

    def check_host(self, program, **variables):
        assert self.run(self.folder / program, **variables) == HOST_OUTPUT


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The release build, installed and then moved, to a name with a space in it."""
    installer = Project(tmp_path_factory.mktemp("install"))
    installer.run("cmake", "--install", BUILD, "--prefix", installer.folder / "first")
    return (installer.folder / "first").rename(installer.folder / "moved here")


def library_folder(prefix):
    return next(prefix.rglob("libetho.a")).parent
