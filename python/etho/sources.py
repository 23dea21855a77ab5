"""The files and images that the compiler asks for."""

import os
import struct
from collections.abc import Mapping
from types import TracebackType
from typing import Any, NamedTuple

import numpy as np

from ._native import ffi, lib


class Image(NamedTuple):
    width: int
    height: int
    pixels: bytes


def kept_image(data: bytes) -> Image | None:
    """Among a program's sources, an image is its width and height, and then its pixels."""
    width, height = struct.unpack("<II", data[:8].ljust(8))
    return Image(width, height, data[8:]) if len(data) == 8 + 4 * width * height else None


def _read_image(path: str) -> Image | None:
    try:
        from PIL import Image as Pillow
    except ImportError as error:
        raise ImportError(f"reading '{path}' needs Pillow: pip install 'etho[images]'") from error
    try:
        with Pillow.open(path) as image:
            # Pillow would cut grey levels of 16 bits off at 255.
            narrow = Pillow.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if image.mode[0] == "I" else image
            return Image(image.width, image.height, narrow.convert("RGBA").tobytes())
    except (OSError, ValueError):
        return None


class Reader:
    """Reads from `files` if they are given, and else from disk."""

    def __init__(self, files: Mapping[str, bytes] | None, *, reads_disk: bool) -> None:
        self.files = None if files is None else {os.path.normpath(path): text for path, text in files.items()}
        self.reads_disk = reads_disk
        self.lent: Any = None
        self.error: BaseException | None = None

    def serve(self, definition: Any) -> Any:
        """Returns what must be kept for as long as the definition is used."""
        handle = ffi.new_handle(self)
        if self.files is not None:
            definition.files = (lib.py_read_file, handle)
        definition.images = (lib.py_read_image, handle)
        return handle


def _on_error(_: type[BaseException], error: BaseException, traceback: TracebackType) -> None:
    ffi.from_handle(traceback.tb_frame.f_locals["context"]).error = error.with_traceback(traceback)


def py_read_file(context: Any, path: Any, text: Any, length: Any) -> bool:
    reader = ffi.from_handle(context)
    found = reader.files.get(os.path.normpath(os.fsdecode(ffi.string(path))))
    if found is not None:
        text[0] = reader.lent = ffi.new("char[]", found)
        length[0] = len(reader.lent) - 1
    return found is not None


def py_read_image(context: Any, path: Any, image: Any) -> bool:
    reader, name = ffi.from_handle(context), os.fsdecode(ffi.string(path))
    found = kept_image((reader.files or {}).get(os.path.normpath(name), b""))
    if found is None and reader.reads_disk:
        found = _read_image(name)
    if found is not None:
        reader.lent = ffi.from_buffer("uint8_t[]", found.pixels)
        image[0] = (found.width, found.height, reader.lent)
    return found is not None


for _hook in (py_read_file, py_read_image):
    ffi.def_extern(onerror=_on_error)(_hook)
