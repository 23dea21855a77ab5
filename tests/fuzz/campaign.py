"""`make fuzz`: runs each fuzzer for some minutes. Its inputs, and any that break it, are kept beside its program."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from .seeds import LARGEST, ROOT, SEEDS, write_seeds

PROGRAMS = Path(os.environ.get("ETHO_FUZZERS", ROOT / "build" / "fuzz" / "tests" / "fuzz"))


def prepare(fuzzer: str, folder: Path, one_seed_in: int = 1) -> list[str]:
    """Writes its seeds, and gives the command that starts it."""
    write_seeds(fuzzer, folder / "inputs", one_seed_in)
    limits = [f"-max_len={LARGEST}", "-timeout=60", "-rss_limit_mb=2048"]
    return [str(PROGRAMS / f"{fuzzer}_fuzzer"), *limits, f"-artifact_prefix={folder}/", str(folder / "inputs")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzers", nargs="*", help=f"some of {', '.join(SEEDS)}; all if none is named")
    parser.add_argument("--minutes", type=int, default=10, help="for each")
    options = parser.parse_args()
    for fuzzer in options.fuzzers or SEEDS:
        command = [*prepare(fuzzer, PROGRAMS / fuzzer), f"-max_total_time={options.minutes * 60}"]
        if subprocess.run(command, cwd=PROGRAMS / fuzzer, check=False).returncode:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
