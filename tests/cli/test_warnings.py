"""Code that compiles and does not do what it seems to."""

import pytest

WORLD = "use space\nworld { size 4, 4; field f; var n = 0; var m = 0; on tick { world.m = world.m + 1 } }\n"


def in_agent(code):
    return f"agent A {{ has Body; var x = 0; on tick {{ {code} }} }}"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (in_agent("world.n = world.n + 1"), "write '+='"),
        (in_agent("world.n = x + world.n"), "write '+='"),
        (in_agent("world.n = world.n - x + 1"), "write '-='"),
        (in_agent("world.n = max(x, world.n)"), "write 'max='"),
        (in_agent("f[pos] = f[pos] + 1"), "write '+='"),
        ("tree Count { world.n = world.n + 1 }" + in_agent("Count()"), "write '+='"),
        (in_agent("x = x ^ 2"), "pow(a, b)"),
        (in_agent("x = 10 ^ x"), "pow(a, b)"),
        ("agent A { tree Main { idle } }", "'Main' never runs"),
    ],
)
def test_it_gets_one_warning(etho, source, words):
    checked = etho("check", etho.write("main.etho", WORLD + source))
    assert checked.returncode == 0
    assert checked.stderr.count("warning:") == 1
    assert words in checked.stderr


def test_code_that_only_looks_alike_gets_none(etho):
    sound = in_agent("world.n += 1; world.n = world.m + 1; world.n = 1 - world.n; x = x + 1; x = x ^ 0x2 ^ 1")
    called = "agent B { tree Step { succeed }; on tick { Step() } }"
    checked = etho("check", etho.write("main.etho", f"{WORLD}{sound}\n{called}"))
    assert (checked.returncode, checked.stderr) == (0, "")
