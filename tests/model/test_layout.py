"""Neither layout nor `etho fmt` changes what a program does: its output, its draws or its hash."""

import random
import re
import shutil

import pytest

from .cases import Case, marked_lines, read_case
from .engine import ROOT, Configuration, main_build
from .seeds import case_for, seeds

ETHO = Configuration(main_build(), "scalar", 1)
TEXT_OR_COMMENT = re.compile(r'(".*"|#.*)')


def disarranged(source, seed):
    """With other indents, wider gaps, and more lines and comments."""
    draw = random.Random(seed)

    def loosened(line):
        pieces = TEXT_OR_COMMENT.split(line.strip())
        pieces[::2] = [re.sub(r" |(?<=[(,])", lambda _: draw.choice([" ", "   ", "\t"]), code) for code in pieces[::2]]
        return " " * draw.randrange(9) + "".join(pieces) + draw.choice(["\n", "\n", "\n\n\n", "\n  # remark\n"])

    return "".join(map(loosened, source.splitlines()))


def format_in_place(path):
    assert ETHO.call(["fmt", str(path)]).outcome == ("", 0)
    assert ETHO.call(["fmt", "--check", str(path)]).outcome == ("", 0)


@pytest.mark.parametrize("seed", seeds(12))
def test_random_programs(seed, tmp_path):
    case = case_for(seed, population=3, uncertain=True).with_options("--hash")
    expected = ETHO.run(case).outcome
    assert expected.output
    path = tmp_path / "case.etho"
    loose = disarranged(case.source, seed)
    assert ETHO.run(Case(loose, case.options)).outcome == expected
    path.write_text(loose, encoding="utf-8")
    format_in_place(path)
    tidy = path.read_text(encoding="utf-8")
    assert "".join(tidy.split()) == "".join(loose.split())
    assert ETHO.run(case, path).outcome == expected


@pytest.mark.parametrize("folder", ["examples", "tests/scripts", "tests/cases"])
def test_written_programs(folder, tmp_path):
    copy = shutil.copytree(ROOT / folder, tmp_path / "copy")
    texts = {path: path.read_bytes().decode(errors="replace") for path in copy.rglob("*.etho")}
    runs = {path: text for path, text in texts.items() if marked_lines(text, "#>") and not marked_lines(text, "#!")}
    assert runs
    for path, text in runs.items():
        case = read_case(text).with_options("--hash", *(["--ticks", "10"] if folder == "examples" else []))
        expected = ETHO.run(case, path).outcome
        assert expected.status == 0, path
        path.write_text(disarranged(text.removeprefix("\ufeff"), 0), encoding="utf-8")
        format_in_place(path)
        assert ETHO.run(case, path).outcome == expected, path


def test_a_saved_run_goes_on_in_the_formatted_program(tmp_path):
    path, saved = tmp_path / "a.etho", str(tmp_path / "saved")
    path.write_text("agent A{tree{loop{wait random(0,1)seconds\ncooldown 1s{log random()}else{}}}}")
    whole = ETHO.call(["run", str(path), "--spawn", "A=5", "--ticks", "90", "--hash"]).outcome
    first = ETHO.call(["run", str(path), "--spawn", "A=5", "--ticks", "40", "--save", saved]).outcome
    format_in_place(path)
    rest = ETHO.call(["run", str(path), "--load", saved, "--ticks", "50", "--hash"]).outcome
    assert (first.output + rest.output, rest.status) == (whole.output, 0)
