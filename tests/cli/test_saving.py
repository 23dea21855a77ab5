import pytest

WALKER = """
event Push(by: int)
world { var day = 0; on tick { day += 1 } }
agent Walker {
    var steps = 0
    on Push(by) { steps += by }
    tree { wait 3 ticks; steps += random_int(1, 9); log "{steps}" }
}
"""
START = ["--spawn", "Walker=3", "--seed", "5"]
PUSHES = ["--send", "2 Push(100) to Walker#0", "--send", "9 Push(200) to Walker#1"]


@pytest.fixture
def first_half(etho):
    return etho.lines(WALKER, *START, *PUSHES, "--ticks", "6", "--save", "a.snap")


@pytest.fixture
def recorded(etho):
    return etho.lines(WALKER, *START, *PUSHES, "--ticks", "14", "--hash", "--journal", "a.rec")


def test_a_loaded_run_goes_on_as_if_unbroken(etho, first_half, recorded):
    assert first_half + etho.lines(WALKER, *PUSHES, "--load", "a.snap", "--ticks", "8", "--hash") == recorded


def test_a_snapshot_brings_its_own_program(etho, first_half, recorded):
    (etho.folder / "main.etho").unlink()
    result = etho("run", "--load", "a.snap", *PUSHES, "--ticks", "8", "--hash")
    assert first_half + result.stdout.splitlines() == recorded


def test_saving_through_a_link_keeps_the_link(etho, first_half):
    (etho.folder / "latest.snap").symlink_to("a.snap")
    before = (etho.folder / "a.snap").read_bytes()
    etho.lines(WALKER, "--load", "latest.snap", "--ticks", "1", "--save", "latest.snap")
    assert (etho.folder / "latest.snap").is_symlink()
    assert (etho.folder / "a.snap").read_bytes() != before


def test_loading_into_an_edited_program(etho, first_half):
    edited = WALKER.replace("var steps = 0", "var fresh = 7\n    var steps = 0")
    before = etho.lines(WALKER, "--load", "a.snap", "--ticks", "0", "--dump", "Walker")
    after = etho.lines(edited, "--load", "a.snap", "--ticks", "0", "--dump", "Walker")
    assert after == ["id,fresh,steps", *(row.replace(",", ",7,") for row in before[1:])]


def test_losing_values_must_be_allowed(etho, first_half):
    edited = WALKER.replace("steps", "paces")
    refused = etho.run(edited, "--load", "a.snap", "--ticks", "1")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Walker.steps" in refused.stderr
    assert "--allow-loss" in refused.stderr
    allowed = etho.run(edited, "--load", "a.snap", "--ticks", "0", "--allow-loss", "--dump", "Walker")
    assert (allowed.returncode, allowed.stdout) == (0, "id,paces\n0,0\n1,0\n2,0\n")


def test_another_seed_is_remarked_on(etho, first_half):
    assert "its own seed, 5" in etho.run(WALKER, "--load", "a.snap", "--ticks", "0", "--seed", "6").stderr


def test_inspect(etho, first_half, recorded):
    shown = etho("inspect", "a.snap").stdout.splitlines()
    assert {"tick      6", "seed      5", "program   main.etho", "world     day = 6"} <= set(shown)
    assert shown[-2:] == ["agents    3", "  3 Walker, with steps"]
    shown = etho("inspect", "a.rec").stdout.splitlines()
    assert {"a.rec: a recording of ticks 0 to 14", f"hash      {recorded[-1]}"} <= set(shown)


@pytest.mark.parametrize("words", [["inspect"], ["run", "--load"], ["replay"], ["diff", "a.snap"]])
@pytest.mark.parametrize("name", ["cut.snap", "main.etho", "missing"])
def test_a_file_that_is_no_use(etho, first_half, words, name):
    (etho.folder / "cut.snap").write_bytes((etho.folder / "a.snap").read_bytes()[:-9])
    result = etho(*words, name)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("etho: error: ")
    assert name in result.stderr


@pytest.mark.parametrize("option", ["--save", "--journal"])
@pytest.mark.parametrize(("path", "status"), [("no/such", 1), (".", 1), ("./main.etho", 2)])
def test_a_bad_destination_is_found_before_the_run(etho, option, path, status):
    result = etho.run(WALKER, *START, "--ticks", "9", option, path)
    assert (result.returncode, result.stdout) == (status, "")
    assert (etho.folder / "main.etho").read_text() == WALKER


def test_a_replay_repeats_the_run(etho, recorded):
    assert etho("replay", "a.rec", "--hash").stdout.splitlines() == recorded


def test_seeking_gives_the_world_of_that_tick(etho, first_half, recorded):
    assert first_half + etho("replay", "a.rec", "--seek", "6", "--hash").stdout.splitlines() == recorded
    assert etho("replay", "a.rec", "--seek", "4", "--ticks", "2", "--save", "b.snap").returncode == 0
    assert etho("diff", "a.snap", "b.snap").stdout == "no difference\n"
    assert etho("diff", "a.rec", "a.snap").returncode == 0


def test_seeking_past_the_end(etho, recorded):
    result = etho("replay", "a.rec", "--seek", "15")
    assert (result.returncode, result.stderr) == (2, "etho: error: --seek: a.rec holds ticks 0 to 14\n")


def test_diff_names_the_tick_agent_and_variable(etho, recorded):
    etho.lines(WALKER, *START, *PUSHES, "--send", "3 Push(1) to Walker#2", "--ticks", "14", "--journal", "b.rec")
    result = etho("diff", "a.rec", "b.rec")
    assert (result.returncode, result.stdout) == (1, "tick 3, Walker#2: Walker.steps\n  a.rec: 0\n  b.rec: 1\n")
    assert etho("diff", "a.rec", "a.rec").returncode == 0


def test_a_test_may_load_save_and_record(etho, first_half):
    etho.write("t.etho", WALKER + "#> --load a.snap --ticks 1 --quiet --record world.day --save b.snap\n")
    etho.write("t.etho", (etho.folder / "t.etho").read_text() + "#= tick,world.day\n#= 6,6\n#= 7,7\n")
    assert etho("test", "t.etho").stdout == "1 passed, 0 failed\n"
    assert "tick      7" in etho("inspect", "b.snap").stdout


@pytest.mark.parametrize("words", ["run --ticks 1 --load a.snap", "replay a.rec", "inspect a.rec", "diff a.snap a.rec"])
def test_raised_limits_must_be_trusted(etho, words):
    etho.lines(
        WALKER, *START, "--ticks", "2", "--limit", "agent_work=2097153", "--save", "a.snap", "--journal", "a.rec"
    )
    refused = etho(*words.split())
    assert refused.returncode == 1
    assert "agent_work to 2097153" in refused.stderr
    assert "--trust" in refused.stderr
    assert etho(*words.split(), "--trust").returncode == 0
