"""The libraries that only some features need."""

from __future__ import annotations

from importlib.util import find_spec

EXTRAS = {"pandas": "pandas", "matplotlib": "plot", "ray": "ray"}


def is_installed(library: str) -> bool:
    return find_spec(library) is not None


def require(library: str, feature: str) -> None:
    if not is_installed(library):
        advice = f"pip install {library}, or install Etho with its '{EXTRAS[library]}' extra"
        raise ModuleNotFoundError(f"{feature} needs {library}: {advice}", name=library)
