"""`cmake --install`, and the packages that CPack makes of it."""

import re
import shlex
import shutil

import pytest

from .conftest import BUILD, ROOT, library_folder

VERSION = re.search(r'ETHO_VERSION "(.*)"', (ROOT / "include" / "etho" / "base.h").read_text())[1]


def public_functions():
    headers = "".join(path.read_text() for path in (ROOT / "include").rglob("*.h"))
    return set(re.findall(r"^ETHO_API[^(;]*\b(etho_\w+)\(", headers, re.MULTILINE))


def symbols(project, *arguments):
    return {tuple(line.split()[:2]) for line in project.run("nm", "-P", *arguments).splitlines() if line[-1] != ":"}


def test_the_shared_library_exports_the_public_functions_alone(project, prefix):
    exported = symbols(project, "--dynamic", "--defined-only", library_folder(prefix) / "libetho.so")
    assert {name for name, _ in exported} == public_functions()


def test_every_global_of_the_static_library_has_the_prefix(project, prefix):
    names = {name for name, _ in symbols(project, "-g", "--defined-only", library_folder(prefix) / "libetho.a")}
    assert names >= public_functions()
    assert [name for name in names if not name.startswith("etho_")] == []


def test_find_package_gives_both_libraries_to_c_and_cpp(project, prefix):
    (project.folder / "host.cpp").write_text(
        "#include <etho/etho.h>\nint main() { return etho_int(7).as.integer - 7; }"
    )
    project.describe(
        f"""find_package(etho {VERSION} REQUIRED)
        add_executable(static host.c)
        target_link_libraries(static PRIVATE etho::etho)
        add_executable(shared host.c)
        target_link_libraries(shared PRIVATE etho::shared)
        add_library(module MODULE host.c)
        target_link_libraries(module PRIVATE etho::etho)
        add_executable(cpp host.cpp)
        target_link_libraries(cpp PRIVATE etho::shared)
        target_compile_options(cpp PRIVATE -Wall -Wextra -Werror)
        """,
        languages="C CXX",
    )
    project.build(f"-DCMAKE_PREFIX_PATH={prefix}")
    for name in ("static", "shared"):
        project.check_host(f"out/{name}")
        assert ("libetho.so" in project.run("readelf", "--dynamic", f"out/{name}")) == (name == "shared")
    project.run("out/cpp")


def check_with_pkg_config(project, prefix, *link_options):
    libraries = library_folder(prefix)
    query = ["pkg-config", "--cflags", "--libs", f"etho = {VERSION}"]
    flags = shlex.split(project.run(*query, PKG_CONFIG_PATH=libraries / "pkgconfig"))
    project.run("cc", "host.c", *flags, *link_options, "-o", "host")
    project.check_host("host", LD_LIBRARY_PATH=libraries)
    assert project.run(prefix / "bin" / "etho", "--version") == f"etho {VERSION}\n"


@pytest.mark.parametrize("options", [[], ["-static"]], ids=["shared", "static"])
def test_pkg_config(project, prefix, options):
    check_with_pkg_config(project, prefix, *options)


def pack(project, generator, pattern):
    project.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", project.folder / "packed")
    (package,) = project.folder.glob(f"packed/{pattern}")
    return package


def test_the_tarball(project):
    project.run("tar", "xf", pack(project, "TGZ", f"etho-{VERSION}-*.tar.gz"))
    check_with_pkg_config(project, next(project.folder.glob(f"etho-{VERSION}-*")))


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_debian_package(project):
    package = pack(project, "DEB", f"etho_{VERSION}_*.deb")
    assert "libc6" in project.run("dpkg-deb", "--field", package, "Depends")
    project.run("dpkg-deb", "--extract", package, "root")
    check_with_pkg_config(project, project.folder / "root" / "usr")


def test_the_sdl_game_plays_to_its_end(project, prefix):
    if not shutil.which("sdl2-config"):
        pytest.skip("libsdl2-dev is not installed")
    shutil.copytree(prefix / "share" / "doc" / "etho" / "examples" / "fox", project.folder, dirs_exist_ok=True)
    project.build(f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror")
    output = project.run("out/fox", "--demo", SDL_VIDEODRIVER="dummy")
    seconds, alarms = re.fullmatch(r"Caught 12 of 12 in ([\d.]+) s, after (\d+) alarms\.\n", output).groups()
    assert float(seconds) > 10
    assert int(alarms) >= 12
