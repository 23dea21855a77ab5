"""The builds that the tests run on. All of them must give the same results."""

from dataclasses import dataclass
from pathlib import Path

from commands import CORES, ROOT, Result, configure, run


@dataclass(frozen=True)
class Build:
    name: str
    settings: dict[str, str]
    emulator: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return ROOT / "build" if self is RELEASE else ROOT / "build" / self.name

    @property
    def etho(self) -> list[str]:
        return [*self.emulator, str(self.folder / "etho")]

    @property
    def test_programs(self) -> list[Path]:
        names = ("unit_tests", "api_tests") if "ETHO_TESTS" in self.settings else ()
        return [self.folder / "tests" / name for name in names]

    def compile(self) -> Result:
        configured = configure(self.folder, self.settings)
        return run(["cmake", "--build", self.folder, "-j", str(CORES)]) if configured.succeeded else configured


def strict(compiler: str, build_type: str, **settings: str) -> dict[str, str]:
    return {"CMAKE_C_COMPILER": compiler, "CMAKE_BUILD_TYPE": build_type, "ETHO_WERROR": "ON", **settings}


def sanitized(sanitizers: str) -> dict[str, str]:
    return strict(
        "clang",
        "Debug",
        CMAKE_CXX_COMPILER="clang++",
        CMAKE_C_FLAGS_DEBUG="-O1 -gline-tables-only",
        CMAKE_CXX_FLAGS_DEBUG="-gline-tables-only",
        ETHO_SANITIZE=sanitizers,
        ETHO_TESTS="ON",
    )


# What plain `make` has built, with the test programs added.
RELEASE = Build("release", {"ETHO_TESTS": "ON"})

OTHERS = (
    Build("clang", strict("clang", "Release")),
    Build("gcc-O0", strict("gcc", "Debug")),
    Build("asan", sanitized("address,undefined")),
    Build("tsan", sanitized("thread")),
    Build(
        "aarch64",
        strict(
            "aarch64-linux-gnu-gcc",
            "Release",
            CMAKE_SYSTEM_NAME="Linux",
            CMAKE_SYSTEM_PROCESSOR="aarch64",
            CMAKE_EXE_LINKER_FLAGS="-static",
        ),
        emulator=("qemu-aarch64",),
    ),
)
