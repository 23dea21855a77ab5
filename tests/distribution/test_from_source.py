"""FetchContent, and the generated etho.c and etho.h."""

import shutil

import pytest

from .conftest import BUILD, ROOT, Project


def test_fetch_content(project):
    """This is also the one build by gcc without optimisation, so it runs the scripts and compares hashes."""
    ignored = shutil.ignore_patterns(".git", "build", "tests", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, project.folder / "origin", ignore=ignored)  # With changes that are not committed yet.
    git = ["git", "-C", "origin", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for action in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        project.run(*git, *action)
    project.describe(
        f"""include(FetchContent)
        FetchContent_Declare(etho GIT_REPOSITORY "{(project.folder / "origin").as_uri()}" GIT_TAG main)
        FetchContent_MakeAvailable(etho)
        add_executable(host host.c)
        target_link_libraries(host PRIVATE etho::etho)
        """
    )
    project.build("-DETHO_CLI=ON", "-DETHO_MEDIA=OFF", "-DETHO_WERROR=ON")
    project.check_host("out/host")

    project.run("cmake", "--install", "out", "--prefix", "installed")
    assert not (project.folder / "installed").exists(), "a dependency should add nothing to its host's installation"
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (project.folder / "out" / "CMakeCache.txt").read_text()

    fetched = project.folder / "out" / "_deps" / "etho-build" / "etho"
    project.run(fetched, "test", ROOT / "tests" / "cases", ROOT / "tests" / "scripts")
    guards = ["run", ROOT / "examples" / "guards.etho", "--spawn", "Guard=2000", "--ticks", "200", "--hash"]
    assert project.run(fetched, *guards) == project.run(BUILD / "etho", *guards)


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pair"))
    project.run("cmake", "--build", BUILD, "--target", "etho_amalgamation")
    shutil.copytree(BUILD / "amalgamation", project.folder, dirs_exist_ok=True)
    host = project.folder / "host.c"
    host.write_text(host.read_text().replace("<etho/etho.h>", '"etho.h"'))
    return project


def test_the_pair_builds_with_no_flags(pair):
    pair.run("cc", "-std=c11", "host.c", "etho.c", "-lm", "-pthread", "-o", "host")
    pair.check_host("host")


def test_the_pair_is_plain_c11_to_a_compiler_without_gnu_extensions(pair):
    """The nearest that we get to MSVC, which also lacks variable-length arrays."""
    flags = ["-fgnuc-version=0", "-std=c11", "-pedantic-errors", "-Wall", "-Wextra", "-Wvla", "-Werror"]
    flags.append("-Wno-literal-range")  # For such compilers, glibc defines INFINITY as a literal that overflows.
    pair.run("clang", *flags, "-fsyntax-only", "etho.c")


def test_clang_fuses_no_multiplication_in_the_pair(pair):
    """Hashes would show it only on a processor with AVX-512."""
    assert "llvm.fmuladd" not in pair.run("clang", "-DETHO_SCALAR_ONLY", "-S", "-emit-llvm", "etho.c", "-o", "-")


@pytest.mark.skipif(not shutil.which("x86_64-w64-mingw32-gcc"), reason="MinGW is not installed")
def test_the_pair_has_no_name_that_windows_has_taken(pair):
    pair.run("x86_64-w64-mingw32-gcc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "etho.c")
