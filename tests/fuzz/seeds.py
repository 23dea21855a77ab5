"""The inputs that each fuzzer starts from. They are made anew, so they follow the language and the formats."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.model.cases import Case, read_case
from tests.model.seeds import case_for

from .studio_visits import visit_to_studio

ROOT = Path(__file__).resolve().parents[2]
ETHO = os.environ.get("ETHO", str(ROOT / "build" / "etho"))
RANDOM_PROGRAMS = 40
LARGEST = 12_000
# Within those of exercise.c, which runs no saved world whose limits are larger.
SMALL_LIMITS = ["--limit", "agents=200", "--limit", "agent_work=300", "--limit", "deliveries=1000"]


def cases() -> Iterator[Case]:
    for folder in ("tests/cases", "tests/scripts", "examples"):
        for path in sorted((ROOT / folder).rglob("*.etho")):
            yield read_case(path.read_text(encoding="utf-8", errors="replace"))
    for seed in range(RANDOM_PROGRAMS):
        yield case_for(seed, population=3)


def without_comments(source: str) -> str:
    return "".join(line for line in source.splitlines(keepends=True) if not line.lstrip().startswith("#"))


def sources() -> Iterator[bytes]:
    return (without_comments(case.source).encode() for case in cases())


def files_written_by(option: str) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        program, written = Path(folder, "seed.etho"), Path(folder, "written")
        for case in cases():
            program.write_text(without_comments(case.source), encoding="utf-8")
            command = [ETHO, "run", str(program), *case.options, *SMALL_LIMITS, "--ticks", "2", option, str(written)]
            subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if written.exists():
                yield written.read_bytes()
                written.unlink()


def trees() -> Iterator[bytes]:
    lines = (ROOT / "tests/cli/btcpp/conformance.jsonl").read_text(encoding="utf-8").splitlines()
    yield from (json.loads(line)["xml"].encode() for line in lines[::7])
    yield from (
        path.read_bytes() for folder in ("examples", "bench") for path in sorted(ROOT.glob(f"{folder}/*/*.xml"))
    )


def conversations() -> Iterator[bytes]:
    """Each opens a source and a file that uses it, asks every question about it, and closes it."""
    questions = ("completion", "hover", "definition", "documentSymbol", "formatting")
    for number, source in enumerate(sources()):
        document = {"uri": "file:///a.etho"}
        place = {"textDocument": document, "position": {"line": number % 9, "character": number % 23}}
        opened = [document | {"text": source.decode()}, {"uri": "file:///b.etho", "text": 'use "a.etho"'}]
        messages = [
            {"id": 0, "method": "initialize"},
            *({"method": "textDocument/didOpen", "params": {"textDocument": each}} for each in opened),
            *({"id": 1, "method": f"textDocument/{each}", "params": place} for each in questions),
            {"method": "textDocument/didClose", "params": {"textDocument": document}},
        ]
        yield "\n".join(map(json.dumps, messages)).encode()


SEEDS: dict[str, Callable[[], Iterator[bytes]]] = {
    "source": sources,
    "assist": sources,
    "lsp": conversations,
    "inspector": lambda: map(visit_to_studio, sources()),
    "snapshot": lambda: files_written_by("--save"),
    "recording": lambda: files_written_by("--journal"),
    "btcpp": trees,
}


def write_seeds(fuzzer: str, folder: Path, one_in: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[fuzzer]()):
        if len(seed) <= LARGEST and number % one_in == 0:
            (folder / f"seed-{number}").write_bytes(seed)
