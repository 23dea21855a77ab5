import pytest

FARM = """
world {
    var day = 0
    on tick { day += 1 }
}
agent Hen {
    var pos: vec2
    var eggs = 0
    on tick { pos.x += 0.5; eggs += id; if tick == 2 { destroy } }
}
agent Fox { var name = "a, b" }
"""
HENS = ["--spawn", "Hen=2"]


def test_a_row_for_each_agent_and_tick(etho):
    assert etho.lines(FARM, *HENS, "--ticks", "1", "--record", "Hen.pos, eggs", "--record", "world.day") == [
        "tick,id,Hen.pos.x,Hen.pos.y,Hen.eggs,world.day",
        "0,0,0,0,0,0",
        "0,1,0,0,0,0",
        "1,0,0.5,0,0,1",
        "1,1,0.5,0,1,1",
    ]


def test_one_part_of_a_vector(etho):
    lines = etho.lines(FARM, "--spawn", "Hen=1", "--ticks", "1", "--record", "Hen.pos.y,Hen.pos.x")
    assert lines == ["tick,id,Hen.pos.y,Hen.pos.x", "0,0,0,0", "1,0,0,0.5"]


def test_counts_and_world_variables_take_one_row_a_tick(etho):
    lines = etho.lines(FARM, *HENS, "--ticks", "4", "--every", "2", "--record", "world.day,Hen")
    assert lines == ["tick,world.day,Hen", "0,0,2", "2,2,0", "4,4,0"]


def test_cells_of_another_kind_are_empty(etho):
    lines = etho.lines(FARM, "--spawn", "Hen=1", "--spawn", "Fox=1", "--ticks", "0", "--record", "Hen.pos,Fox.name")
    assert lines[1:] == ["0,0,0,0,", '0,1,,,"a, b"']


def test_a_tick_without_agents_keeps_its_row(etho):
    assert etho.lines(FARM, *HENS, "--record", "Hen.eggs,world.day")[-1] == "2,,,2"


def test_to_a_file(etho):
    options = [*HENS, "--record", "Hen.eggs"]
    assert etho.lines(FARM, *options, "--record-to", "eggs.csv") == []
    assert (etho.folder / "eggs.csv").read_text().splitlines() == etho.lines(FARM, *options)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--record", "Hen.egs"], 2, "'eggs'"),
        (["--record", "Hen.pos.z"], 2, "'pos.z'"),
        (["--record", "Hem"], 2, "'Hen'"),
        (["--record", "Hen.eggs,"], 2, "Kind.variable"),
        (["--record-to", "a.csv"], 2, "needs --record"),
        (["--record", "Hen", "--every", "0"], 2, "from 1"),
        (["--record", "Hen", "--record-to", "no/a.csv"], 1, "cannot write no/a.csv"),
        (["--record", "Hen", "--record-to", "/dev/full"], 1, "No space left"),
    ],
)
def test_refusals(etho, options, status, message):
    result = etho.run(FARM, *HENS, *options)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
