"""A game that links the installed library: examples/inspected."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ETHO") or ROOT / "build" / "etho").resolve().parent
EXAMPLE = ROOT / "examples" / "inspected"
HENS = (EXAMPLE / "hens.etho").read_text()
VIEW = {"left": 0, "top": 0, "width": 60, "height": 40, "columns": 600, "rows": 400}
FAST = "5000"


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", prefix)
    return prefix


@pytest.fixture(scope="module")
def game(prefix):
    run("cmake", "-S", EXAMPLE, "-B", prefix / "out", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_C_FLAGS=-Wall -Werror")
    run("cmake", "--build", prefix / "out")
    return prefix / "out" / "game"


@pytest.fixture
def start(launch, folder):
    shutil.copy(EXAMPLE / "hens.etho", folder)
    return lambda program, ticks: launch(program, str(ticks), FAST, "wait")


def step_to(page, tick):
    while (now := page.frame()["tick"]) < tick:
        page("world/step")
        page.wait_for(lambda frame, now=now: frame["tick"] > now)


def unwatched_ending(game, ticks):
    return run(game, str(ticks), FAST, cwd=EXAMPLE).splitlines()[-1]


def ending(page):
    page("world/speed", speed=1)
    page("world/play")
    return page.process.stdout.read().strip()


def test_watching_changes_neither_the_hash_nor_the_events(game, start):
    page = start(game, 300)
    page("world/plots", series=[{"kind": "Hen", "variable": "pos"}])
    for tick in range(10, 130, 10):
        step_to(page, tick)
        assert len(page.frame(view=VIEW, agent=3)["shapes"]) == 30
        page("world/pick", x=10, y=10, reach=5)
        page("world/reload", sources={})
    assert page.frame()["log"][0]["text"] == "found grain"
    page("world/seek", tick=20)
    page("world/step")
    page("world/seek", tick=120)
    expected = unwatched_ending(game, 300)
    assert not expected.startswith("0 eggs")
    assert ending(page) == expected


def test_it_rewinds_across_the_game_s_input_and_goes_on_from_there(game, start):
    page = start(game, 10**9)
    step_to(page, 5)
    place = page.values(3)["Body.pos"]
    step_to(page, 12)
    assert page.values(3)["Body.pos"] != place
    page("world/seek", tick=5)
    assert page.values(3)["Body.pos"] == place
    assert page("world/play")["history"]["last"] == 5


def test_the_game_follows_an_edit(game, start):
    page = start(game, 10**9)
    assert page("world/reload", sources={"hens.etho": HENS.replace("found grain", "pecks")})["applied"]
    page("world/play")
    assert page.wait_for(lambda frame: frame["log"])["log"][0]["text"] == "pecks"
    assert "only the game" in page.refusal("world/restart")


def test_a_page_that_leaves_lets_the_game_go_on(game, start):
    page = start(game, 200)
    step_to(page, 2)
    page("world/leave")
    assert page.process.stdout.read().strip() == unwatched_ending(game, 200)


def test_a_game_that_does_not_follow_is_never_edited_or_rewound(prefix, start, folder):
    (folder / "game.c").write_text((EXAMPLE / "game.c").read_text().replace("def.changed = look_up;", ""))
    search = os.environ | {"PKG_CONFIG_PATH": str(next(prefix.rglob("pkgconfig")))}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "etho-inspector", env=search))
    run("cc", "game.c", *flags, "-o", "game", cwd=folder)
    page = start(folder / "game", 10**9)
    step_to(page, 2)
    assert "`changed`" in page.refusal("world/seek", tick=1)
    assert "`changed`" in page.refusal("world/reload", sources={"hens.etho": HENS + "# edited"})
