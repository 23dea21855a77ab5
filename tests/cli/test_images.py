"""The same picture gives the same field, however its file is written."""

import struct

import pytest
from PIL import Image

LEVELS = [0, 51, 204, 255]  # Two rows of two.


def bitmap(height):
    rows = [bytes([a] * 3 + [b] * 3 + [0, 0]) for a, b in (LEVELS[:2], LEVELS[2:])]
    heading = struct.pack("<2sI4xI IiiHH24x", b"BM", 70, 54, 40, 2, height, 1, 24)
    return heading + b"".join(rows if height < 0 else reversed(rows))


def scaled(most):
    return [level * most // 255 for level in LEVELS]


FILES = {
    "bottom-up BMP": bitmap(2),
    "top-down BMP": bitmap(-2),
    "PGM": b"P5\n# a map\n2 2\n255\n" + bytes(LEVELS),
    "PGM of few levels": b"P5 2 2 5\n" + bytes(scaled(5)),
    "PGM of 16 bits": b"P5 2 2 1000\n" + struct.pack(">4H", *scaled(1000)),
    "PPM": b"P6 2 2 255\n" + bytes(level for level in LEVELS for _ in range(3)),
    "PGM in text": b"P2\r\n2 2 # size\r\n5\r\n0 1\r\n4 5",
    "PPM in text": b"P3 2 2 5 0 0 0 1 1 1 4 4 4 5 5 5\n",
}


def read(etho):
    cells = " ".join(f"{{f[vec2({x}, {y})]}}" for y in (0, 1) for x in (0, 1))
    source = f'use space\nworld {{ size 2, 2; field f: int = image("map"); on start {{ log "{cells}" }} }}'
    return etho("run", etho.write("main.etho", source), "--ticks", "0")


@pytest.mark.parametrize("form", FILES)
def test_each_form_gives_the_same_levels(etho, form):
    (etho.folder / "map").write_bytes(FILES[form])
    assert read(etho).stdout == "0 world 0 51 204 255\n"


def test_a_png_of_16_bits(etho):
    Image.frombytes("I;16", (2, 2), struct.pack("<4H", *scaled(65535))).save(etho.folder / "map", "PNG")
    assert read(etho).stdout == "0 world 0 51 204 255\n"


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"P5 2 2 255\n123", "damaged"),
        (b"P2 2 2 5 0 1 4 6", "damaged"),
        (b"P5 2 2 0\n1234", "damaged"),
        (b"P5 8192 8192 255\n", "damaged"),
        (b"P5 8192 8193 255\n", "67 million pixels"),
        (b"P5 99999999999999999999 1 255\n", "67 million pixels"),
        (bitmap(-(2**31)), "67 million pixels"),
    ],
)
def test_a_bad_file_is_refused(etho, contents, cause):
    (etho.folder / "map").write_bytes(contents)
    result = read(etho)
    assert result.returncode == 1
    assert cause in result.stderr
