"""Writes the C source of etho._native from the public headers, so that the two cannot disagree."""

import argparse
import re
from pathlib import Path

import cffi

ROOT = Path(__file__).resolve().parents[2]
# Each comes after those that it includes.
CORE = "base value host_node registry program world agent bulk space draw pace snapshot recording assist edit probe"
HOOKS = """
extern "Python" etho_outcome py_update(etho_call *);
extern "Python" etho_outcome py_child_updated(etho_call *, etho_outcome);
extern "Python" void py_terminate(etho_call *, etho_outcome);
extern "Python" void py_release(void *, void *);
extern "Python" void py_update_batch(const etho_batch *);
extern "Python" bool py_read_file(void *, const char *, const char **, size_t *);
extern "Python" bool py_read_image(void *, const char *, etho_image *);
static const char *const ETHO_VERSION;
"""


def declarations(header: Path) -> str:
    """cffi reads neither directives nor the bodies of functions."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(encoding="utf-8"), flags=re.DOTALL)
    text = re.sub(r"^#.*$|\bETHO_API\b", "", text, flags=re.MULTILINE)
    return re.sub(r"^static inline ([^{]*?) \{(?: [^\n]*\}$|\n.*?^\})", r"\1;", text, flags=re.MULTILINE | re.DOTALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output")
    parser.add_argument("more_headers", nargs="*", type=Path)
    options = parser.parse_args()
    headers = [ROOT / "include" / "etho" / f"{name}.h" for name in CORE.split()] + options.more_headers
    builder = cffi.FFI()
    builder.cdef("".join(map(declarations, headers)) + HOOKS)
    builder.set_source("etho._native", "".join(f'#include "{header.as_posix()}"\n' for header in headers))
    builder.emit_c_code(options.output)


if __name__ == "__main__":
    main()
