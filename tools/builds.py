"""The builds that the tests run on. All of them must give the same results.

Compiling is most of the cost of the tests, so each build answers several questions at once.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from commands import CORES, ROOT, Result, configure, run

IN_WINE_PREFIX = (
    "env",
    f"WINEPREFIX={ROOT / 'build' / 'wine'}",
    "WINEDEBUG=-all",
    "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",  # Or it would offer downloads, and add menu entries.
    "LC_ALL=C.UTF-8",
    "DISPLAY=",
)


@dataclass(frozen=True)
class Build:
    name: str
    settings: dict[str, str]
    program: str = "etho"
    emulator: tuple[str, ...] = ()  # With one, `name` is also the group in install.sh that the build needs.
    test_filter: str = "*"
    runs_scripts: bool = True
    starts_quickly: bool = True  # Enough so for the tests that start it once for each random program.

    @property
    def folder(self) -> Path:
        return ROOT / "build" if self is RELEASE else ROOT / "build" / self.name

    @property
    def etho(self) -> list[str]:
        return [*self.emulator, str(self.folder / self.program)]

    @property
    def test_programs(self) -> list[Path]:
        names = ("api_tests", "unit_tests") if "ETHO_TESTS" in self.settings else ()
        return [self.folder / "tests" / name for name in names]

    def missing_packages(self) -> str:
        return run([ROOT / "tools" / "install.sh", "--check", self.name]).output.strip() if self.emulator else ""

    def compile(self) -> Result:
        configured = configure(self.folder, self.settings)
        if not configured.succeeded:
            return configured
        return configured.followed_by(run(["cmake", "--build", self.folder, "-j", str(CORES)]))


def strict(flags: str, **settings: str) -> dict[str, str]:
    common = {"ETHO_WERROR": "ON", "ETHO_SHARED": "OFF", "ETHO_MEDIA": "OFF", "ETHO_STUDIO_PAGE": "OFF"}
    return {"CMAKE_BUILD_TYPE": "Debug", "CMAKE_C_FLAGS_DEBUG": flags, **common, **settings}


def cross(platform: str, flags: str, **settings: str) -> dict[str, str]:
    return strict(flags, CMAKE_TOOLCHAIN_FILE=str(ROOT / "cmake" / "toolchains" / f"{platform}.cmake"), **settings)


def sanitized(sanitizers: str, flags: str, **settings: str) -> dict[str, str]:
    return strict(
        f"{flags} -gline-tables-only",
        CMAKE_C_COMPILER="clang",
        CMAKE_CXX_COMPILER="clang++",
        ETHO_SANITIZE=sanitizers,
        ETHO_TESTS="ON",
        ETHO_TESTS_FROM=str(RELEASE.folder),
        **settings,
    )


# What plain `make` has built, with the test programs added. The packages are made from it.
RELEASE = Build("release", {"ETHO_TESTS": "ON"})

WINDOWS = Build(
    "windows",
    cross("windows", "-O1", ETHO_SHARED="ON"),
    program="etho.exe",
    emulator=(*IN_WINE_PREFIX, "wine"),
    starts_quickly=False,
)

# Optimising the instrumented kernels would take minutes, which is more than it would save. The counters guide the
# fuzzers. The tests that are left out would take most of the time, and smaller ones cover the same code.
ASAN = Build(
    "asan",
    sanitized(
        "address,undefined", "-O0 -fsanitize-coverage=inline-8bit-counters,pc-table", ETHO_MEDIA="ON", ETHO_FUZZERS="ON"
    ),
    test_filter="-DefaultLimits.End*:Addons.EndlessLoops*:UnchangedByWatching.AreThe*",
)

# The two that are built from etho.c show that its pragmas keep clang and gcc from fusing multiplications with
# additions. gcc without optimisation is built by the test of FetchContent.
OTHERS = (
    Build("clang", strict("-O2", CMAKE_C_COMPILER="clang", ETHO_AMALGAMATED="ON")),
    Build(
        "aarch64",
        cross("aarch64", "-O2", ETHO_AMALGAMATED="ON", CMAKE_EXE_LINKER_FLAGS="-static"),
        emulator=("qemu-aarch64",),
    ),
    ASAN,
    Build(
        "tsan",
        sanitized("thread", "-O1", ETHO_VECTORS="OFF"),
        test_filter="*Thread*:*Tasks*:*Jobs*:*Post*",
        runs_scripts=False,
    ),
    WINDOWS,
    Build(
        "wasm",
        cross("wasm", "-O1"),
        program="etho.wasm",
        emulator=("node", "--no-warnings", str(ROOT / "tools" / "run_wasi.mjs")),
        starts_quickly=False,
    ),
)


@contextmanager
def wine_running() -> Iterator[Result]:
    """Keeps the server of our own prefix up, as it would otherwise boot again for each program."""
    (ROOT / "build" / "wine").mkdir(exist_ok=True)
    try:
        yield run([*IN_WINE_PREFIX, "wineserver", "--persistent"]).followed_by(run([*IN_WINE_PREFIX, "wineboot"]))
    finally:
        run([*IN_WINE_PREFIX, "wineserver", "--kill"])
