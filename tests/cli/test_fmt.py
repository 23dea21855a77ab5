import stat
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
UNTIDY, TIDY = "agent A{var x=1}", "agent A { var x = 1 }\n"

LAYOUTS = {
    "spaces": (
        "func f ( a:float,b = - 1 )->float=-( a+b )*a . x [ 0 ]",
        "func f(a: float, b = -1) -> float = -(a + b) * a.x[0]\n",
    ),
    "brackets after a keyword": (
        "tree T(){check(a);log  [1];wait(2)ticks;clone (x:1);destroy ( );for i in 0 .. 3{}}",
        "tree T() { check (a); log [1]; wait (2) ticks; clone(x: 1); destroy(); for i in 0..3 { } }\n",
    ),
    "types, units and extremes": (
        "tree T(){let a:list < int,8>=[];wait 2 s;wait 3ticks;world.x max =1}",
        "tree T() { let a: list<int, 8> = []; wait 2s; wait 3 ticks; world.x max= 1 }\n",
    ),
    "texts stay": ('const T="a  { 1+1 } {"b  {2}"} #c"', 'const T = "a  { 1+1 } {"b  {2}"} #c"\n'),
    "braces": (
        "tree T()\n{ if a\n{\n\n\tidle\n\n}\nelse { fail\n} log 1\n{ idle }\nselect{when a{\nidle}\nelse{}}}",
        "tree T() {\n    if a {\n        idle\n    } else {\n        fail\n    }\n    log 1\n    { idle }\n"
        "    select {\n        when a {\n            idle\n        }\n        else { }\n    }\n}\n",
    ),
    "continued lines": (
        "const A = max(1,\n2) +\n3\nconst B = [\n1,\n  2\n  ]",
        "const A = max(1,\n              2) +\n    3\nconst B = [\n    1,\n    2\n]\n",
    ),
    "comments": (
        "\n\n# top\n\n\n\nagent A {# open\n## doc\nvar x=1    # far\n\n      # last\n}\n  # end",
        "# top\n\nagent A { # open\n    ## doc\n    var x = 1    # far\n\n    # last\n}\n# end\n",
    ),
    "mark and line ends": ("\ufeffagent É{\r\nvar x=1}", "\ufeffagent É {\r\n    var x = 1\r\n}\r\n"),
    "nothing": (" \n\n", ""),
}


def read(etho, name):
    return (etho.folder / name).read_bytes().decode()


@pytest.mark.parametrize(("source", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout(etho, source, expected):
    result = etho("fmt", etho.write("a.etho", source))
    assert (result.returncode, result.stdout, result.stderr, read(etho, "a.etho")) == (0, "", "", expected)
    assert etho("fmt", "--check", "a.etho").returncode == 0


def test_the_examples_and_libraries_are_in_the_standard_layout(etho):
    result = etho("fmt", "--check", ROOT / "examples", ROOT / "lib", ROOT / "tests/cli/every_word.etho")
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_check_lists_files_and_changes_none(etho):
    result = etho("fmt", "--check", etho.write("a.etho", UNTIDY), etho.write("b.etho", TIDY))
    assert (result.returncode, result.stdout, read(etho, "a.etho")) == (1, "a.etho\n", UNTIDY)


def test_a_file_with_syntax_errors_is_left_and_the_others_are_done(etho):
    broken = "agent A{var x=}"
    result = etho("fmt", etho.write("a.etho", broken), "missing.etho", etho.write("b.etho", UNTIDY))
    assert (result.returncode, read(etho, "a.etho"), read(etho, "b.etho")) == (1, broken, TIDY)
    assert "a.etho:1:15: error: expected a value" in result.stderr
    assert "cannot read missing.etho" in result.stderr


def test_a_link_and_permissions_stay_and_the_file_is_replaced_in_one_step(etho):
    path = etho.folder / etho.write("a.etho", UNTIDY)
    path.chmod(0o640)
    (etho.folder / "link.etho").symlink_to("a.etho")
    with path.open() as earlier_reader:
        assert etho("fmt", "link.etho").returncode == 0
        assert earlier_reader.read() == UNTIDY
    assert (read(etho, "a.etho"), stat.S_IMODE(path.stat().st_mode)) == (TIDY, 0o640)
    assert {each.name: each.is_symlink() for each in etho.folder.iterdir()} == {"a.etho": False, "link.etho": True}


def test_a_tidy_file_is_not_written(etho):
    path = etho.folder / etho.write("a.etho", TIDY)
    before = path.stat()
    assert etho("fmt", "a.etho").returncode == 0
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
