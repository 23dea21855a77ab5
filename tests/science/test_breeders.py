import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import etho
from etho import Block, Circuit, CircuitBreeder, Node, Output, Register, Tree, TreeBreeder

DISH = Path(__file__).resolve().parents[2] / "examples" / "dish.etho"
ANT = """
agent Ant {
    var smell = 0.0
    var home: vec2
    var hungry = true
    var turn = 0.0
    var way: vec2
    var bite = false
    var steps = 0
    tree {
        let start = steps
        if hungry { steps += 1 } else if smell > 0.5 { wait 0.5s } else { log "1 {start}" }
        select { when steps < 3 { hungry = false }; else { turn = -0.25 } }
    }
}
"""
SENSES = {"inputs": ["smell", "home", "hungry", "tick % 2"], "outputs": ["turn", "way", "bite", "steps"]}
CASES = {
    "new circuit": (CircuitBreeder, Circuit, lambda: etho.compile(ANT), "Ant", SENSES),
    "dish": (CircuitBreeder, Circuit, lambda: etho.load(DISH), "Cell", {}),
    "tree": (TreeBreeder, Tree, lambda: etho.compile(ANT), "Ant", {}),
}


@pytest.mark.parametrize("case", CASES)
@given(seed=st.integers(0, 2**64), moves=st.lists(st.tuples(st.booleans(), st.integers(0, 9)), min_size=3, max_size=8))
def test_offspring_compile_fit_and_read_back(case, seed, moves):
    breeder_class, sort, make, owner, options = CASES[case]
    program = make()
    breeder = breeder_class(program, owner, max_size=24, seed=seed, **options)
    family = [sort.read(program, owner), breeder.random()]
    for crosses, index in moves:
        parent = family[index % len(family)]
        child = breeder.cross(parent, family[-1]) if crosses else breeder.mutate(parent)
        assert crosses or child != parent
        assert child.size <= max(24, parent.size)
        assert pickle.loads(pickle.dumps(child)) == child
        again = sort.read(child.put_in(program, owner), owner)
        assert str(again).replace("(", "").replace(")", "") == str(child).replace("(", "").replace(")", "")
        family.append(child)


def test_a_seed_gives_the_same_offspring_in_another_process():
    script = f"""
import etho
for breeder in etho.CircuitBreeder({ANT!r}, "Ant", seed=5, **{SENSES!r}), etho.TreeBreeder({ANT!r}, seed=5):
    print([breeder.mutate(breeder.cross(breeder.random(), breeder.random())) for _ in range(10)])
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": each})
        for each in "12"
    )
    assert first == second


def test_a_pickled_breeder_goes_on_alike_and_another_seed_does_not():
    breeder, other = (CircuitBreeder(ANT, "Ant", seed=seed, **SENSES) for seed in (1, 2))
    twin = pickle.loads(pickle.dumps(breeder))
    assert breeder.random() == twin.random() != other.random()


def test_only_the_chosen_parts_are_used():
    breeder = CircuitBreeder(ANT, "Ant", inputs=["smell"], outputs=["turn"], blocks=["delay", Block("min", 0.0, 0.0)])
    circuits = [breeder.mutate(breeder.random()) for _ in range(30)]
    assert {block.operation for circuit in circuits for block in circuit.blocks} == {"delay", "min"}
    breeder = TreeBreeder(ANT, actions=["idle"], conditions=["hungry"], controls=["fallback", "guard"])
    heads = {node.head for _ in range(30) for node in breeder.mutate(breeder.random()).walk()}
    assert heads == {"idle", "check hungry", "fallback", "guard hungry"}


def test_the_usual_parts_come_from_the_library_and_the_program():
    breeder = CircuitBreeder(etho.load(DISH), "Cell")
    assert {"pid", "latch", "normalize", "gradient", "*"} <= {block.operation for block in breeder.blocks}
    assert set(breeder.inputs) == {"pos", "angle", "light_gene", "food_gene", "speed_gene"}
    breeder = TreeBreeder(ANT)
    assert breeder.conditions == ("hungry", "smell > 0.5", "steps < 3")
    assert [node.head for node in breeder.actions] == ["steps += 1", "wait 0.5s", "hungry = false", "turn = -0.25"]


def test_a_crossed_register_comes_along_under_a_new_name():
    breeder = CircuitBreeder(ANT, "Ant", inputs=[], outputs=["turn"])
    parent = Circuit(Register("r1", "smell"), Output("turn", Block("*", "r1", 2.0)))
    donor = Circuit(Register("r1", Block("+", "r1", 0.5)), Output("turn", "r1"))
    both = Circuit(Register("r2", Block("+", "r2", 0.5)), parent.lines[0], Output("turn", Block("*", "r1", "r2")))
    assert both in [breeder.cross(parent, donor) for _ in range(80)]


def test_mutation_changes_numbers_but_not_texts():
    breeder = TreeBreeder(ANT, actions=["idle"], conditions=[], controls=[])
    heads = {node.head for _ in range(80) for node in breeder.mutate(Tree('log "1"', Node("wait 0.5s"))).walk()}
    assert {head for head in heads if head.startswith("log")} == {'log "1"'}
    assert len({head for head in heads if head.startswith("wait")}) > 2


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: CircuitBreeder(ANT, "Ant"), etho.ArgumentError, "give outputs"),
        (lambda: CircuitBreeder(ANT, "Ant", outputs=["trun"]), etho.CompileError, "trun"),
        (lambda: CircuitBreeder(ANT, "Ant", outputs=["turn"], inputs=["smel"]), etho.CompileError, "smel"),
        (lambda: CircuitBreeder(ANT, "Ant", outputs=["turn"], blocks=["sin"]), etho.ArgumentError, "an example"),
        (lambda: CircuitBreeder(ANT, "Ant", outputs="turn"), TypeError, "lists"),
        (lambda: CircuitBreeder(ANT, "Ant", max_size=1, **SENSES).random(), etho.ArgumentError, "max_size=1"),
        (lambda: TreeBreeder(ANT, controls=["machine"]), etho.ArgumentError, "these can: sequence, fallback"),
        (lambda: TreeBreeder(ANT).mutate(Tree("Fly()")), etho.CompileError, "Fly"),
        (lambda: TreeBreeder(ANT).mutate(Circuit()), TypeError, "expected a Tree"),
    ],
)
def test_misuse(call, error, words):
    with pytest.raises(error, match=words):
        call()
