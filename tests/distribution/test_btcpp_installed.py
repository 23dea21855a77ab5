"""A host in C builds against the installed reader of BehaviorTree.CPP XML."""

import shlex
import shutil

import pytest

from .conftest import ROOT, library_folder

EXAMPLE = ROOT / "examples" / "btcpp"
OUTPUT = "setting out\nwalking on\nhalted at step 2\nsetting out\nhalted at step 1\n"


@pytest.fixture
def courier(project):
    shutil.copy(EXAMPLE / "courier.c", project.folder)
    return project


def test_find_package(courier, prefix):
    courier.describe(
        """find_package(etho REQUIRED)
        add_executable(courier courier.c)
        target_link_libraries(courier PRIVATE etho::btcpp)
        """
    )
    courier.build(f"-DCMAKE_PREFIX_PATH={prefix}")
    assert courier.run("out/courier", EXAMPLE / "courier.xml") == OUTPUT


def test_pkg_config(courier, prefix):
    search = library_folder(prefix) / "pkgconfig"
    flags = shlex.split(courier.run("pkg-config", "--cflags", "--libs", "etho-btcpp", PKG_CONFIG_PATH=search))
    courier.run("cc", "courier.c", *flags, "-o", "courier")
    assert courier.run("./courier", EXAMPLE / "courier.xml") == OUTPUT
