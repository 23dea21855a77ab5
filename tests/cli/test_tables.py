import csv
import io
import json

import pytest


def test_dump_follows_the_log_with_own_variables_first(etho):
    source = """
        enum Mood { calm, angry }
        behaviour Tank { var fuel = 0.1; var size = 9 }
        agent A {
            has Tank
            var pos = vec2(1, -2.5)
            var size = -3
            var mood = Mood.angry
            var route: list<int, 4> = [1, 2]
            var friend: A
            on tick { size += id; log "x" }
        }
    """
    assert etho.lines(source, "--ticks", "1", "--spawn", "A=2", "--dump", "A") == [
        "1 A#0 x",
        "1 A#1 x",
        "id,pos.x,pos.y,size,mood,route,friend,fuel,Tank.size",
        '0,1,-2.5,-3,angry,"[1, 2]",none,0.1,9',
        '1,1,-2.5,-2,angry,"[1, 2]",none,0.1,9',
    ]


def test_several_dumps_come_in_order_and_before_the_hash(etho):
    source = "world { var n = 4 }\nagent A { var up: vec3 }\nagent B { var on_duty = true }\n"
    options = ["--hash", "--dump", "B", "--dump", "A", "--dump", "world"]
    *tables, state_hash = etho.lines(source, "--ticks", "0", "--spawn", "B=1", *options)
    assert tables == ["id,on_duty", "0,true", "id,up.x,up.y,up.z", "id,n", "world,4"]
    assert len(state_hash) == 16


@pytest.mark.parametrize(
    ("content", "cell"),
    [
        ("", ""),
        ('a, "b"', 'a, "b"'),
        ("two\nlines", "two\nlines"),
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1,A2)", "'@SUM(A1,A2)"),
        ("\t=1", "'\t'=1"),
        ("  =1", "'  =1"),
        ("\uff1d1", "'\uff1d1"),
        ("a;=1+1", "a;'=1+1"),
        ('a;"=1"', 'a;\'"=1"'),
        ("a\n@b", "a\n'@b"),
        ("a; b - c", "a; b - c"),
        ("1=1", "1=1"),
    ],
)
def test_text_survives_csv_and_is_never_a_formula(etho, content, cell):
    source = f"agent A {{ var note = {json.dumps(content, ensure_ascii=False)} }}\n"
    result = etho.run(source, "--ticks", "0", "--spawn", "A=1", "--dump", "A")
    assert list(csv.reader(io.StringIO(result.stdout))) == [["id", "note"], ["0", cell]]


def test_text_in_a_list_is_no_formula_where_semicolons_split_cells(etho):
    source = 'agent A { var notes: list<text, 2>; on spawn { push(notes, "a;=1") } }'
    assert "a;'=1" in etho.lines(source, "--ticks", "0", "--spawn", "A=1", "--dump", "A")[1]


def test_a_large_dump_is_whole_and_by_id(etho):
    source = "agent A {\n var n = 0\n on tick { n = id * 2; if id % 3 == 0 { destroy } }\n}\n"
    lines = etho.lines(source, "--ticks", "1", "--spawn", "A=100000", "--dump", "A")
    assert lines == ["id,n", *(f"{number},{number * 2}" for number in range(100000) if number % 3)]


@pytest.mark.parametrize(
    ("variable", "rows"),
    [
        ("mood", ["calm 3 75.0%", "angry 1 25.0%"]),
        ("odd", ["false 2 50.0%", "true 2 50.0%"]),
        ("n", ["-1 2 50.0%", "0 2 50.0%"]),
    ],
)
def test_count(etho, variable, rows):
    source = """
        enum Mood { calm, angry, asleep }
        agent A {
            var mood: Mood
            var odd = false
            var n = 0
            on spawn { odd = id % 2 == 1; n = -(id // 2); if id == 0 { mood = Mood.angry } }
        }
    """
    lines = etho.lines(source, "--ticks", "0", "--spawn", "A=4", "--count", f"A.{variable}")
    assert [" ".join(line.split()) for line in lines] == [f"A.{variable}", *rows]
