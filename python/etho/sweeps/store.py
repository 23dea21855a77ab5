"""Finished trials on disk."""

from __future__ import annotations

import hashlib
import pickle
import uuid
from pathlib import Path

SEAL_BYTES = 32


class Store:
    """Outcomes by their trial's key. Files are only added, so that sweeps can share a folder at the same time."""

    def __init__(self, folder: Path, job_key: bytes) -> None:
        self._job_key = job_key
        self._folder = folder / job_key.hex()[:16]
        self._folder.mkdir(parents=True, exist_ok=True)

    def read(self) -> dict[bytes, bytes]:
        """Passes over files that are cut short, damaged or another job's: their trials will run again."""
        outcomes: dict[bytes, bytes] = {}
        for path in sorted(self._folder.glob("*.trials")):
            content = path.read_bytes()
            if content[:SEAL_BYTES] == self._seal(content[SEAL_BYTES:]):
                outcomes.update(pickle.loads(content[SEAL_BYTES:]))
        return outcomes

    def add(self, outcomes: dict[bytes, bytes]) -> None:
        content = pickle.dumps(outcomes)
        (self._folder / f"{uuid.uuid4().hex}.trials").write_bytes(self._seal(content) + content)

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._job_key + content).digest()
