"""The same picture gives the same field, however its file is written."""

import io
import random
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


WIDTH, HEIGHT = 11, 18
# The mode, the format and its options.
FORMS = [
    *[(mode, "PNG", {}) for mode in ("1", "LA", "P", "RGB", "RGBA")],
    *[(mode, "JPEG", {}) for mode in ("L", "RGB")],
    ("RGB", "JPEG", {"progressive": True}),
    *[("P", "GIF", {"interlace": interlace}) for interlace in (False, True)],
    *[(mode, "BMP", {}) for mode in ("1", "P", "RGB")],
]


def noise(mode, form, options):
    levels = Image.frombytes("L", (WIDTH, HEIGHT), random.Random(1).randbytes(WIDTH * HEIGHT))
    file = io.BytesIO()
    levels.convert(mode).save(file, form, **options)
    return file.getvalue()


def read_all(etho, contents):
    (etho.folder / "map").write_bytes(contents)
    source = f"""use space
        world {{ size {WIDTH}, {HEIGHT}; field f: int = image("map")
        on start {{ for y in 0..{HEIGHT} {{ for x in 0..{WIDTH} {{ log "{{f[vec2(x, y)]}}" }} }} }} }}"""
    return etho.run(source, "--ticks", "0")


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_a_file_is_read_as_pillow_reads_it_and_refused_if_cut_short(etho, form):
    contents = noise(*form)
    levels = [int(line.split()[-1]) for line in read_all(etho, contents).stdout.splitlines()]
    assert levels == pytest.approx(list(Image.open(io.BytesIO(contents)).convert("L").tobytes()), abs=1)
    assert "damaged" in read_all(etho, contents[:-30]).stderr


@pytest.mark.parametrize(("alpha", "meant"), [(128, 128), (0, 255)])
def test_a_bmp_has_alpha_unless_all_of_it_is_zero(etho, alpha, meant):
    def levels(form, alpha):
        Image.new("RGBA", (2, 2), (200, 200, 200, alpha)).save(etho.folder / "map", form)
        return read(etho).stdout

    assert levels("PNG", 128) != levels("PNG", 255)
    assert levels("BMP", alpha) == levels("PNG", meant)


def test_a_jpeg_may_not_repeat_its_scans_without_end(etho):
    contents = noise("L", "JPEG", {"progressive": True})
    last_scan = contents[contents.rindex(b"\xff\xda") : -2]
    assert "damaged" in read_all(etho, contents[:-2] + last_scan * 32 + contents[-2:]).stderr


def test_a_format_that_is_not_listed_is_refused(etho):
    assert "not a PNG" in read_all(etho, noise("RGB", "TGA", {})).stderr
