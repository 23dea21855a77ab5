"""The pictures of frames."""

import pytest

VIEW = {"left": 0, "top": 0, "width": 100, "height": 100, "columns": 200, "rows": 200}
CROWD = """use space
world { size 100, 100
    on start { spawn %d Dot(pos: random(vec2(0), vec2(50, 100))) }
    on draw layer -1 { draw box(vec2(50), vec2(100), colour: vec3(0)) }
    on draw layer 1 { draw text("crowd", vec2(50)) }
}
agent Dot { has Body
    %s
}
"""


def test_a_few_agents_come_as_shapes_and_can_be_picked(studio):
    page = studio("use space\nagent A { has Body(pos: vec2(10, 20), radius: 5) }\n")
    page("world/spawn", kind="A", at=[60, 70])
    page("world/spawn", kind="A", at=[500, 0])
    frame = page.frame(view=VIEW, agent=1)
    assert [shape[2:5] for shape in frame["shapes"]] == [[10, 20, 5], [60, 70, 5]]
    assert frame["agent"]["body"] == {"x": 60, "y": 70, "radius": 5}
    assert [page("world/pick", x=x, y=70, reach=1)["agent"] for x in (65.5, 67)] == [1, None]


def test_agents_with_no_body_are_shown_at_their_pos(studio):
    (dot,) = studio("agent A { var pos = vec2(3, 4) }\n").frame(view=VIEW)["shapes"]
    assert dot[2:4] == [3, 4]


@pytest.mark.parametrize(
    ("count", "drawing"),
    [
        (100_000, ""),
        (600_000, ""),
        (20_000, "on draw { draw box(pos, vec2(2, 1), angle: 30); draw line(pos, pos + vec2(1)) }"),
        (20_000, "on draw { draw circle(pos, 40) }"),
    ],
)
def test_a_crowd_is_one_image_between_the_other_shapes(studio, count, drawing):
    page = studio(CROWD % (count, drawing))
    frame = page.frame(view=VIEW)
    assert [shape[0] for shape in frame["shapes"]] == ["box", "image", "text"]
    assert frame["shapes"][1][1:] == [0, 200, 200, 0, 0, 100, 100]
    assert frame["size"] < 200 * 200 * 4 + 2000
    row = frame["pixels"][100 * 200 * 4 + 3 : 101 * 200 * 4 : 4]
    assert sum(row[:100]) > 100 * 64
    assert not any(row[110:])
    assert page.frame(view=VIEW | {"columns": 16000, "rows": 16000})["size"] < 2_000_000


def test_a_crowd_of_labels_is_cut_short(studio):
    frame = studio(CROWD % (20_000, 'on draw { draw text("label", pos) }')).frame(view=VIEW)
    assert len(frame["shapes"]) == 301


def test_a_field_is_an_image_of_the_cells_in_sight(studio):
    page = studio("world { size 4, 2\n field f = floor(here.x)\n on draw { draw field(f, high: 3) } }\n")
    frame = page.frame(view=VIEW | {"left": 1})
    assert frame["shapes"] == [["image", 0, 3, 2, 1, 0, 3, 2]]
    assert list(frame["pixels"][3::4]) == [85, 170, 255] * 2


def test_numbers_that_are_not_finite_are_left_out(studio):
    page = studio("use space\nagent A { has Body }\n", "--spawn", "A=2")
    page("world/set", agent=0, variable="pos", value="(nan, inf)")
    frame = page.frame(view=VIEW, agent=0)
    assert (len(frame["shapes"]), frame["agent"]["body"]) == (1, None)
    assert page.frame(view=VIEW | {"width": 1e-300})["shapes"] == []
