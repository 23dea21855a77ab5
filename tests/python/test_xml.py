"""BehaviorTree.CPP XML, with leaves in Python."""

import pickle

import pytest

import etho

TREE = """<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
<IsReady/><Walk steps="2"/><Say text="there"/>
</Sequence></BehaviorTree></root>"""


def test_xml_with_python_leaves(tmp_path):
    said = []

    @etho.condition
    def IsReady():
        return True

    @etho.action
    def Walk(steps: int):
        for step in range(steps):
            said.append(step)
            yield

    @etho.instant
    def Say(text: str):
        said.append(text)

    (tmp_path / "tree.xml").write_text(TREE)
    world = etho.World(etho.load(tmp_path / "tree.xml", nodes=[IsReady, Walk, Say], xml=etho.XmlOptions(rate=10)))
    world.spawn("Main")
    world.step(3)
    assert said == [0, 1, "there"] and world.rate == 10
    (tmp_path / "bad.xml").write_text(TREE.replace("</Sequence>", ""))
    with pytest.raises(etho.CompileError, match="bad.xml:3"):
        etho.load(tmp_path / "bad.xml")


def test_a_world_from_xml_pickles_with_the_librarys_own_nodes(tmp_path):
    parallel = '<Parallel success_count="{n}"><AlwaysSuccess/><AlwaysFailure/></Parallel>'
    tree = f'<Sequence><Script code="n := 1"/>{parallel}</Sequence>'
    (tmp_path / "tree.xml").write_text(f'<root BTCPP_format="4"><BehaviorTree ID="Main">{tree}</BehaviorTree></root>')
    world = etho.World(etho.load(tmp_path / "tree.xml"))
    world.spawn("Main")
    twin, program = pickle.loads(pickle.dumps((world, world.program)))
    others = [twin, etho.World.load(etho.Snapshot.from_bytes(bytes(world.snapshot()))), etho.World(program)]
    others[-1].spawn("Main")
    for each in (world, *others):
        each.step(5)
    assert "BT_" in program.source and {each.hash() for each in others} == {world.hash()}
