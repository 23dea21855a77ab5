"""One run reports syntax errors and those in the code that parsed, but none that only follows from another."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def error_places(stderr):
    return set(re.findall(r"^(\S+):(\d+):\d+: error", stderr, re.MULTILINE))


def test_all_sorts_of_error_come_in_one_run(etho):
    source = """agent A {
        var health = 1
        var lost = = 2
        on tick {
            let gone = 1 +* 2
            helth = 3
            health = "full"
            log gone + lost
            health = health +)
            check health
        }
    }"""
    result = etho("check", etho.write("a.etho", source))
    assert error_places(result.stderr) == {("a.etho", str(line)) for line in (3, 5, 6, 7, 9, 10)}


@pytest.mark.parametrize(
    "source",
    [
        "agent A { var x = 1; on tick { let x = vec2(;\n log x.y } }",
        'func abs(a: text -> text = a\nagent A { on tick { log abs("a") } }',
        "use space\nagent A { has Body(radius: )\n on tick { log pos } }",
        "use space\nagent A { hass Body\n on tick { log pos } }",
        "import space\nagent A { has Body }",
        "agent A { tree { parallel 2 { wait;\n idle } } }",
        "agent A { var x = 0; circuit { block on; on = true and;\n x = if on then 1 else 0 } }",
        "agent A { var x = 0 }\n}\n    tree T() { x = 1 }",
    ],
)
def test_an_error_that_follows_from_another_is_not_reported(etho, source):
    assert etho("check", etho.write("a.etho", source)).stderr.count(": error: ") == 1


def test_a_missing_file_hides_the_names_that_it_may_hold(etho):
    result = etho("check", etho.write("a.etho", 'use "gone.etho"\nagent A { has Legs }'))
    assert error_places(result.stderr) == {("a.etho", "1")}


@pytest.mark.parametrize("name", ["tests/cli/every_word.etho", "examples/guards.etho", "examples/shooter.etho"])
def test_a_slip_anywhere_in_a_sound_program_gives_only_syntax_errors(etho, name):
    source = re.sub(r"#.*", "", (ROOT / name).read_text(encoding="utf-8"))
    words = list(re.finditer(r"\w+|[{}]", source))
    for index, word in enumerate(words[:: 1 + len(words) // 400]):
        slip = "" if word[0] in "{}" else f"? {word[0]}"
        etho.write(f"slips/{index}.etho", source[: word.start()] + slip + source[word.end() :])
    paths = [path.relative_to(etho.folder) for path in (etho.folder / "slips").iterdir()]
    checked, parsed = (set(re.findall(r".*: error: .*", etho(command, *paths).stderr)) for command in ("check", "fmt"))
    assert len(parsed) > 200
    assert sorted(checked ^ parsed) == []
