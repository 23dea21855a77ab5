import pytest
from PIL import Image, ImageSequence

BACKGROUND, BLACK, WHITE = (18, 20, 26), (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SLIDER = "draw box(vec2(5 + 10 * tick, 25), vec2(10, 10), colour: vec3(1, 0, 0))"


def scene(drawing, members="size 100, 50"):
    return f"use space\nworld {{\n{members}\non draw {{\n{drawing}\n}}\n}}\n"


def picture(etho, source, *options):
    """By default a pixel is a unit of the world."""
    etho.lines(source, "--ticks", "0", "--size", "100", "--picture", "out.png", *options)
    with Image.open(etho.folder / "out.png") as image:
        return image.convert("RGB")


def frames(etho, source, *options):
    etho.lines(source, "--size", "100", "--movie", "out.gif", *options)
    with Image.open(etho.folder / "out.gif") as movie:
        assert movie.info["loop"] == 0
        return [(frame.convert("RGB"), frame.info["duration"]) for frame in ImageSequence.Iterator(movie)]


def ink(image):
    """The area that is painted white, in pixels."""
    return sum((red - BACKGROUND[0]) / (255 - BACKGROUND[0]) for red in image.getchannel("R").tobytes())


def inked_box(image):
    return image.getchannel("R").point(lambda red: red > BACKGROUND[0]).getbbox()


@pytest.mark.parametrize(
    ("drawing", "area", "box"),
    [
        ("circle(vec2(50, 25), 10)", 314.2, (40, 15, 60, 35)),
        ("circle(vec2(50, 25), 10, width: 2)", 125.7, (39, 14, 61, 36)),
        ("circle(vec2(0, 0), 10)", 78.5, (0, 0, 10, 10)),
        ("circle(vec2(50, 25), 10, alpha: 0.5)", 157.1, (40, 15, 60, 35)),
        ("box(vec2(50, 25), vec2(20, 10))", 200, (40, 20, 60, 30)),
        ("box(vec2(50, 25), vec2(20, 10), angle: 90)", 200, (45, 15, 55, 35)),
        ("box(vec2(50, 25), vec2(20, 20), angle: 45)", 400, (36, 11, 64, 39)),
        ("box(vec2(50, 25), vec2(20, 10), width: 2)", 120, (39, 19, 61, 31)),
        ("line(vec2(10, 10), vec2(50, 40), width: 2)", 103.1, (9, 9, 51, 41)),
        ("line(vec2(-1000000, 10.5), vec2(1000000, 10.5))", 100, (0, 10, 100, 11)),
    ],
)
def test_a_shape_covers_its_true_area(etho, drawing, area, box):
    image = picture(etho, scene(f"draw {drawing}"))
    assert ink(image) == pytest.approx(area, rel=0.015)
    assert inked_box(image) == pytest.approx(box, abs=1)


def test_edges_are_smooth(etho):
    assert len(picture(etho, scene("draw circle(vec2(50, 25), 20)")).getcolors()) > 10


def test_angles_turn_from_x_towards_y(etho):
    image = picture(etho, scene("draw box(vec2(50, 25), vec2(40, 4), angle: 45)"))
    assert (image.getpixel((60, 35)), image.getpixel((60, 15))) == (WHITE, BACKGROUND)


@pytest.mark.parametrize("number", ["0.0 / zero", "1.0 / zero", "-1.0 / zero", "1e30", "-1e30"])
@pytest.mark.parametrize("size", ["size 100, 50", ""])
def test_wild_numbers(etho, number, size):
    Image.new("RGB", (4, 2)).save(etho.folder / "s.png")
    drawing = f"""
        let n = {number}
        draw circle(vec2(n, 1), 1); draw circle(vec2(1, 1), n, width: n, alpha: n)
        draw box(vec2(1, n), vec2(1, 1)); draw box(vec2(1, 1), vec2(n, n)); draw box(vec2(1, 1), vec2(3, 3), angle: n)
        draw line(vec2(n, 1), vec2(1, n)); draw line(vec2(1, 1), vec2(2, 2), width: n)
        draw text("a", vec2(n, n)); draw text("a", vec2(1, 1), size: n)
        draw sprite("s", vec2(n, 1)); draw sprite("s", vec2(1, 1), size: vec2(n, 1), frame: int(n), angle: n)
        draw sprite("", vec2(1, 1), size: vec2(n, n))
    """
    assert picture(etho, scene(drawing, f"{size}\nvar zero = 0.0")).width == 100


def test_text_is_centred_and_as_high_as_asked(etho):
    left, top, right, bottom = inked_box(picture(etho, scene('draw text("Éjà", vec2(50, 25), size: 30)')))
    assert ((left + right) / 2, (top + bottom) / 2, bottom - top) == pytest.approx((50, 25, 30), abs=2)


def test_a_missing_font_names_its_package(etho):
    source = scene('draw text("a", vec2(1, 1))')
    result = etho.run(source, "--ticks", "0", "--picture", "out.png", environment={"ETHO_FONT": "none.ttf"})
    assert result.returncode == 1
    assert "fonts-dejavu-core" in result.stderr


def test_agents_that_do_not_draw_are_dots_coloured_by_kind(etho):
    source = """
        use space
        world { size 100, 50 }
        agent A { has Body(pos: vec2(20.5, 20.5), radius: 3) }
        agent B { has Body(pos: vec2(70.5, 20.5), radius: 0) }
    """
    image = picture(etho, source, "--spawn", "A=1", "--spawn", "B=1")
    assert len({BACKGROUND, image.getpixel((20, 20)), image.getpixel((70, 20))}) == 3


def test_sprite_frames_and_the_stand_in(etho):
    sheet = Image.new("RGBA", (12, 4))
    sheet.paste(RED, (0, 0, 4, 4))
    sheet.paste(GREEN, (4, 0, 8, 2))
    (etho.folder / "sprites").mkdir()
    sheet.save(etho.folder / "sprites" / "flag.png")
    drawing = """
        for i in 0..4 { draw sprite("flag", vec2(10 + 20 * i, 10), size: vec2(20, 20), frame: i) }
        draw sprite("nothing", vec2(90, 40), size: vec2(20, 20))
    """
    image = picture(etho, scene(drawing))
    assert [image.getpixel((x, 5)) for x in (10, 30, 50, 70)] == [RED, GREEN, BACKGROUND, RED]
    assert image.getpixel((30, 15)) == BACKGROUND
    assert image.getpixel((82, 40)) != BACKGROUND


def test_a_field_from_an_image(etho):
    plan = Image.new("L", (2, 1))
    plan.putpixel((1, 0), 255)
    plan.save(etho.folder / "plan.png")
    source = scene("draw field(walls, colour: vec3(0, 0, 1))", 'size 100, 50\nfield walls = image("plan.png")')
    image = picture(etho, source)
    assert (image.getpixel((10, 25)), image.getpixel((90, 25))) == (BACKGROUND, BLUE)
    etho.write("plan.png", "no image")
    result = etho("check", "main.etho")
    assert result.returncode == 1
    assert "it is not a PNG" in result.stderr


def test_sizes_and_views(etho):
    source = scene("draw box(vec2(50, 25), vec2(999, 999))")
    assert picture(etho, source, "--size", "300").size == (300, 150)
    square = picture(etho, source, "--size", "100x100")
    assert [square.getpixel((50, y)) for y in (24, 25, 74, 75)] == [BLACK, WHITE, WHITE, BLACK]
    assert inked_box(picture(etho, scene("draw box(vec2(15, 15), vec2(10, 10))"), "--view", "10,10,20,20")) == (
        0,
        0,
        50,
        50,
    )


def test_a_world_without_a_size_shows_all_that_is_drawn(etho):
    left, top, right, bottom = inked_box(picture(etho, scene("draw circle(vec2(-5000, 900), 70)", "")))
    assert 0 < left < right < 100
    assert 0 < top < 10 < 65 < bottom < 75


def test_a_movie_has_each_tick_in_real_time(etho):
    film = frames(etho, scene(SLIDER), "--ticks", "5")
    assert [inked_box(image)[0] for image, _ in film] == [0, 10, 20, 30, 40, 50]
    assert sorted(colour for _, colour in film[-1][0].getcolors()) == [BACKGROUND, RED]
    assert sum(duration for _, duration in film) == 200


def test_every_and_fps(etho):
    film = frames(etho, scene(SLIDER), "--ticks", "5", "--every", "2", "--fps", "4")
    assert [(inked_box(image)[0], duration) for image, duration in film] == [(0, 250), (20, 250), (40, 250)]


def test_a_movie_of_many_colours_stays_near_them(etho):
    drawing = (
        "for i in 0..5000 { draw box(vec2(i % 100, i // 100), vec2(1, 1), colour: vec3(i % 100, i / 50, 9) / 100) }"
    )
    filmed, exact = frames(etho, scene(drawing), "--ticks", "0")[0][0], picture(etho, scene(drawing))
    assert max(abs(a - b) for a, b in zip(filmed.tobytes(), exact.tobytes(), strict=True)) <= 24


def test_filming_changes_no_run_and_a_replay_films_the_same(etho):
    options = ["--ticks", "3", "--hash", "--journal", "a.rec"]
    assert etho.lines(scene(SLIDER), *options) == etho.lines(scene(SLIDER), *options, "--movie", "a.gif")
    assert etho("replay", "a.rec", "--movie", "b.gif").returncode == 0
    assert (etho.folder / "a.gif").read_bytes() == (etho.folder / "b.gif").read_bytes()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--picture", "a.jpg"], 2, "FILE.png"),
        (["--movie", "a.mp4"], 2, "FILE.gif"),
        (["--size", "9000"], 2, "8192"),
        (["--size", "10x"], 2, "whole number"),
        (["--view", "0,0,0,5"], 2, "LEFT,TOP"),
        (["--picture", "no/a.png"], 1, "cannot write no/a.png"),
        (["--picture", "/dev/full"], 1, "No space left"),
        (["--movie", "/dev/full"], 1, "No space left"),
    ],
)
def test_refusals(etho, options, status, message):
    result = etho.run(scene(SLIDER), "--ticks", "1", *options)
    assert result.returncode == status
    assert message in result.stderr


def test_a_lone_point_is_easy_to_see(etho):
    source = "use space\nworld { size 100, 100 }\nagent A { has Body(pos: vec2(50, 50)) }"
    left, _, right, _ = inked_box(picture(etho, source, "--spawn", "A=1", "--size", "800"))
    assert 6 <= right - left <= 8


def test_a_heap_of_dots_shrinks(etho):
    source = "use space\nworld { size 100, 100 }\nagent A { has Body(pos: vec2(50, 50), radius: 40) }"
    assert inked_box(picture(etho, source, "--spawn", "A=10")) == pytest.approx((10, 10, 90, 90), abs=1)
    assert inked_box(picture(etho, source, "--spawn", "A=10000")) == pytest.approx((46, 46, 54, 54), abs=1)
