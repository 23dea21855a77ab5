"""Tells the user's own code, which travels to workers, from libraries, which they import."""

import sys
import sysconfig
from functools import cache
from importlib import metadata
from pathlib import Path

_STANDARD = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_users(module_name: str | None) -> bool:
    """Whether it is a script, a notebook or a module that may be edited, rather than an installed library."""
    module = sys.modules.get(module_name or "")
    if module is None or module_name == "__main__":
        return True
    path = str(getattr(module, "__file__", ""))
    return path.endswith(".py") and module.__name__.partition(".")[0] != "etho" and not _is_installed(path)


@cache
def _is_installed(file: str) -> bool:
    """Clusters often put libraries on PYTHONPATH, in folders of any name; the installer's records tell of those."""
    path = Path(file).absolute()
    if any(map(path.is_relative_to, _STANDARD)) or not _PACKAGE_FOLDERS.isdisjoint(path.parts):
        return True
    return any(path in _recorded_files(folder) for folder in path.parents if folder in map(Path, sys.path))


@cache
def _recorded_files(folder: Path) -> set[Path]:
    """An egg-info has no RECORD, and lists the sources of a project that is being worked on."""
    installed = (each for each in metadata.distributions(path=[str(folder)]) if each.read_text("RECORD"))
    return {folder / file for each in installed for file in each.files or ()}
