import pickle
from pathlib import Path

import pytest

import etho
from etho import Block, Circuit, Node, Output, Register, Tree, Wire
from etho.genes.place import members

ROOT = Path(__file__).resolve().parents[2]
CELL = "agent Cell {\n    var light = 3.0\n    var out = 0.0\n}\nworld { on start { spawn Cell() } }"
EVERY_SHAPE = """
event Push
enum Mood { calm, wild }
agent A {
    var n = 0
    var x = 0.5
    var way: vec2
    var items: list<int, 3> = [1, 2, 3]
    var mood: Mood
    tree {
        if n > 90 { log "é {n}" } else if n == 1 { log "one # {x}" } else { { n += 1 } }
        select {
            when n % 7 == 0 latch { wait 2 ticks }
            else { n += random_int(1,  # A comment inside.
                                   2) }
        }
        do { timeout 2 ticks { idle } else { } } finally { log "end" }
        choose { log "a"; weight 3 { log "b" } }
        parallel any { fallback { fail; succeed }; invert { idle } }
        machine {
            when heard(Push) -> fail
            state One { log "in"; when done -> succeed }
        }
    }
    circuit {
        block late: float
        block unused: int
        late = -x - -1 - (2 - x) + float(items[n % 3]) * (x + x + random())
        let any_other = count(o in A where o.n > n) > 0
        block flag = not (any_other and (mood == Mood.wild or self is A))
        x = if flag then clamp(late, -1, 1) else (way * 2).x
        way = vec2(-(-x), 1)
    }
}
world { on start { spawn 2 A() } }
"""


def state_after(program, ticks):
    world = etho.World(program, seed=3)
    world.step(ticks)
    return [str(log) for log in world.take_logs()], [repr(world[k][v]) for k in world.kinds for v in world[k].variables]


def test_a_built_circuit_prints_and_runs():
    circuit = Circuit(
        Wire("doubled", Block("*", "light", 2)),
        Register("sum", Block("+", "sum", Block("smooth", "doubled", share=1.0)), "float"),
        Output("out", Block("-", "sum", Block("-", 1, -0.5))),
    )
    assert str(circuit).splitlines() == [
        "circuit {",
        "    let doubled = light * 2",
        "    block sum: float = sum + smooth(doubled, share: 1.0)",
        "    out = sum - (1 - -0.5)",
        "}",
    ]
    program = circuit.put_in(CELL, "Cell")
    world = etho.World(program)
    world.step(4)
    assert world["Cell"]["out"].tolist() == [2 * 6 - 1.5]
    assert Circuit.read(program) == circuit
    assert [block.operation for block in circuit.blocks] == ["*", "+", "smooth", "-", "-"]
    assert (circuit.outputs, circuit["doubled"].inputs) == (("out",), ("light", "2"))


def test_a_built_tree_prints_and_runs():
    tree = Tree(Node("timeout 1 tick", ["idle"], Node("else", ['log "late"'])), Node("sequence", []))
    assert (
        str(tree)
        == 'tree {\n    timeout 1 tick {\n        idle\n    } else {\n        log "late"\n    }\n    sequence { }\n}'
    )
    program = tree.put_in(CELL, "Cell")
    assert state_after(program, 2)[0] == ["2 Cell#0 late"]
    assert Tree.read(program) == tree


@pytest.mark.parametrize("sort", [Circuit, Tree])
@pytest.mark.parametrize("source", [EVERY_SHAPE, "\ufeff" + EVERY_SHAPE.replace("\n", "\r\n").replace("    ", "\t")])
def test_reading_and_putting_back_changes_nothing(sort, source):
    read = sort.read(source)
    assert read == sort.read(EVERY_SHAPE)
    assert sort.read(read.put_in(source)) == read
    assert state_after(read.put_in(source), 40) == state_after(etho.compile(source), 40)
    for twin in (pickle.loads(pickle.dumps(read)), eval(repr(read), vars(etho))):
        assert (twin, hash(twin)) == (read, hash(read))


@pytest.mark.parametrize("name", ["dish", "guards", "thermostat", "wolf_sheep", "dialogue"])
def test_the_examples_survive_reading_and_putting_back(name):
    program = changed = etho.load(ROOT / "examples" / f"{name}.etho")
    for sort in (Circuit, Tree):
        owners = [each.owner for each in members(program, sort.__name__.lower())]
        for position, owner in enumerate(owners):
            index = owners[:position].count(owner)
            changed = sort.read(program, owner, index).put_in(changed, owner, index)
    assert changed.source != program.source
    assert state_after(changed, 5) == state_after(program, 5)


def test_a_named_tree_in_another_file_keeps_its_parameters():
    files = {"moves.etho": "tree Say(n: int) { log n }"}
    program = etho.compile('use "moves.etho"\nworld { tree { Say(4) } }', files=files)
    assert state_after(Tree("log n * 2").put_in(program, "Say"), 1)[0][0].endswith(" 8")


def test_pruning_keeps_what_reaches_an_output():
    kept = [Register("a", "b"), Register("b", Block("+", "a", 1)), Output("out", "max(b, 0)")]
    assert Circuit(Register("idle", "a"), *kept).pruned() == Circuit(*kept)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Circuit.read(CELL), etho.ArgumentError, "name the owner"),
        (lambda: Circuit.read(CELL, "Cel"), etho.UnknownNameError, "'Cel'"),
        (lambda: Tree.read(EVERY_SHAPE, "A", 1), etho.ArgumentError, "no tree at index 1"),
        (lambda: Circuit(Output("out", "lihgt")).put_in(CELL, "Cell"), etho.CompileError, "light"),
        (lambda: Circuit("out = 1"), TypeError, "an Output"),
        (lambda: Block("if", 1), ValueError, "3 inputs"),
        (lambda: Block("+", 1, float("nan")), ValueError, "nan"),
        (lambda: Node("try", "fail"), TypeError, "list of children"),
    ],
)
def test_misuse(call, error, words):
    with pytest.raises(error, match=words):
        call()
