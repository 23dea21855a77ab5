"""XML whose leaves, controls and decorators come from a plugin."""

import subprocess
from pathlib import Path

import pytest
from btcpp_trees import document, holds, script, sequence, tree

HERE = Path(__file__).resolve().parent


def compile_plugin(built, *flags):
    include, source = HERE.parents[1] / "include", HERE / "btcpp" / "nodes.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{include}", *flags, source, "-o", built], check=True)
    return f"--plugin={built}"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return compile_plugin(tmp_path_factory.mktemp("plugin") / "nodes.so")


@pytest.fixture
def run(etho, plugin):
    def run_xml(body, *options, ticks=1, more=""):
        return etho(
            "run", etho.write("t.xml", document(body, more)), plugin, "--spawn=Main=1", f"--ticks={ticks}", *options
        )

    return run_xml


def lines(result):
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_an_action_is_updated_with_its_live_ports_and_halted(run):
    body = f'<ReactiveSequence>{script("n+=1")}{holds("n<3")}<Drive to="{{n}}"/></ReactiveSequence>'
    assert lines(run(body, ticks=3)) == ["start 1", "drive 2", "halt 2"]


def test_scripts_see_what_a_running_action_writes(run):
    body = '<Drive steps="{steps}" _while="steps < 2" _onHalted="steps = 0"/>'
    assert lines(run(body, ticks=4)) == ["start 0", "drive 0", "halt 0", "start 0", "halt 0"]


def test_a_host_has_its_own_controls_and_decorators(run):
    gated = '<Gate is_open="{open}"><Drive to="1"/></Gate>'
    body = f'<Backwards>{gated}<Say words="never" _skipIf="true"/>{script("open:=1")}<Say/></Backwards>'
    assert lines(run(body, ticks=3)) == ["'x' soft", "start 1", "drive 1", "drive 1"]


def test_imported_source_runs_on_the_same_nodes(etho, plugin, run):
    body = '<ParallelAll><Drive to="1"/><RecoveryNode><Drive to="2"/><Say/></RecoveryNode></ParallelAll>'
    expected = lines(run(body, ticks=3))
    source = etho.write("t.etho", etho("import", "t.xml", plugin).stdout)
    assert len(expected) == 6 and lines(etho("run", source, plugin, "--spawn=Main=1", "--ticks=3")) == expected


def test_an_entry_has_the_type_of_its_output_port(run):
    dump = lines(run(sequence('<Grow spot="{at}" size="{size}"/>', holds("size == 3")), "--dump=Main", ticks=2))
    assert dump == ["id,root_status,at.x,at.y,size", "0,success,3,0,3"]


def test_a_subtree_reads_what_an_action_has_made(run):
    body = sequence('<Drive steps="{made}"/>', '<SubTree ID="T" k="{made}"/>')
    assert lines(run(body, ticks=3, more=tree("T", '<Say words="{k}"/>')))[-1] == "'3' soft"


@pytest.mark.parametrize(
    "body",
    [
        '<Say loudly="true" items="1;2"/>',
        '<SubTree ID="T" flag="true" list="1;2"/>',
        '<Sequence><SetBlackboard output_key="flag" value="true"/><SetBlackboard output_key="list" value="1;2"/>'
        '<SubTree ID="T" _autoremap="true"/></Sequence>',
    ],
)
def test_a_literal_means_the_same_by_every_way_to_a_port(run, body):
    assert lines(run(body, more=tree("T", '<Say loudly="{flag}" items="{list}"/>'))) == ["'x' loud 1 2"]


def test_absent_and_empty_ports_differ(run):
    body = sequence("<Say/>", '<Say words=""/>', '<Grow spot="" size=""/>')
    assert lines(run(body)) == ["'x' soft", "'' soft"]


def test_a_loop_takes_its_queue_from_a_node(run):
    loop = '<LoopInt queue="{stops}" value="{stop}"><Say words="{stop}"/></LoopInt>'
    assert lines(run(sequence('<Plan stops="{stops}"/>', loop), ticks=3)) == ["'7' soft", "'9' soft"]


def test_a_write_by_a_node_counts_as_an_update(run):
    report = '<SkipUnlessUpdated entry="n"><Say words="{n}"/></SkipUnlessUpdated>'
    watcher = f"<KeepRunningUntilFailure>{report}</KeepRunningUntilFailure>"
    said = [
        line for line in lines(run(f'<Parallel><Drive steps="{{n}}"/>{watcher}</Parallel>', ticks=5)) if "soft" in line
    ]
    assert said == ["'1' soft", "'2' soft", "'3' soft"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<Grwo/>", "3:2: error: the leaf 'Grwo' is not registered; did you mean 'Grow'?"),
        ("<Say><Say/></Say>", "3:2: error: Say is a leaf, but has children here"),
        ('<Gate is_open="1"><Say/><Say/></Gate>', "3:2: error: Gate takes exactly 1 child, but has 2"),
        ("<Gate><Say/></Gate>", "3:2: error: Gate needs the port 'is_open'"),
        ('<Say items="1;x"/>', "3:6: error: 'items' needs a number here, but has the text 'x'"),
        ('<Say items="1;2;3;4;5"/>', "3:6: error: 'items' needs a list<int, 4>"),
        (sequence('<Grow spot="{at}"/>', holds("at == 3")), "'at' holds a vec2, which only the host's nodes can use"),
        (sequence('<Grow size="{n}"/>', '<Drive steps="{n}"/>'), "another port makes 'n' a float"),
        ('<Backwards><TryCatch catch_on_halt="true"><Drive/><Say/></TryCatch></Backwards>', "3:13: error: 'catch_on"),
        (sequence("\n", "<BreakDown/>"), "4:2: error: the host node 'BreakDown' reported an error: a flat tyre"),
    ],
    ids=lambda value: value[:24],
)
def test_errors_name_their_place_in_the_xml(run, body, message):
    result = run(body)
    assert result.returncode == 1 and result.stderr.startswith("t.xml:") and message in result.stderr


def test_a_recording_replays_without_the_nodes(etho, run):
    drive = '<ParallelAll><Drive steps="{n}"/></ParallelAll>'
    body = f'<PipelineSequence><Grow spot="{{p}}" size="{{s}}"/>{drive}</PipelineSequence>'
    ending = "--dump=Main", "--hash"
    recorded = lines(run(body, "--journal=r", *ending, ticks=5))
    dump_and_hash = [line for line in recorded if " " not in line]
    assert len(dump_and_hash) == 3 and lines(etho("replay", "r", *ending)) == dump_and_hash


def test_a_rate_controller_throttles_under_the_hosts_own_pipeline(etho, tmp_path):
    plugin = compile_plugin(tmp_path / "own.so", "-DWITH_PIPELINE")
    body = '<PipelineSequence><RateController hz="10"><Say/></RateController><Sleep msec="900"/></PipelineSequence>'
    result = etho("run", etho.write("t.xml", document(body)), plugin, "--spawn=Main=1", "--ticks=7")
    assert lines(result) == ["'x' soft"] * 3


@pytest.mark.parametrize("literal", ["007", "1.10", "true", "12345678901234567890"])
def test_text_that_looks_like_a_number_keeps_its_spelling(run, literal):
    sets = f'<SetBlackboard value="{literal}" output_key="a"/><SetBlackboard value="{{a}}" output_key="b"/>'
    assert lines(run(sequence(sets, holds("a>0"), '<Say words="{b}"/>'))) == [f"'{literal}' soft"]


@pytest.mark.parametrize("child", ["<Drive/>", '<Drive _skipIf="false"/>'])
def test_a_running_tree_survives_an_edit_before_it(etho, plugin, run, child):
    robin = f"<RoundRobin><AlwaysFailure/>{child}</RoundRobin>"
    rest = f'<PipelineSequence><Say words="p"/><RecoveryNode>{robin}<Say/></RecoveryNode></PipelineSequence>'
    assert lines(run(sequence(script("a:=1"), rest), "--save=s"))[:2] == ["'p' soft", "start 0"]
    etho.write("t.xml", document(sequence(script("a:=1"), "<AlwaysSuccess/>", rest)))
    assert lines(etho("run", "t.xml", plugin, "--load=s", "--ticks=1"))[:2] == ["'p' soft", "drive 0"]
