import itertools

import pytest
from btcpp_trees import document, holds, script, sequence, succeeds, trace, tree


def test_a_nested_reactive_node_starts_the_new_branch_before_it_halts_the_old(etho):
    xml = document("<ReactiveSequence><ReactiveFallback><C/><A/></ReactiveFallback><B/></ReactiveSequence>")
    expected = ["C:S B:R => RUNNING", "C:F A:R ~B => RUNNING", "C:S ~A B:R => RUNNING"]
    assert trace(etho, xml, 3, C="SFS", A="R", B="R") == expected


@pytest.mark.parametrize(
    ("guard", "last"),
    [('_successIf="n>2"', "A:R => RUNNING"), ('_skipIf="n>2"', "A:R => RUNNING"), ('_while="n<3"', "~A => SUCCESS")],
)
def test_only_while_is_read_again(etho, guard, last):
    xml = document(f"<ReactiveSequence>{script('n+=1')}<A {guard}/></ReactiveSequence>")
    assert trace(etho, xml, 3, A="R")[2] == last


@pytest.mark.parametrize(("control", "again"), [("Sequence", "C:S A:S B:R"), ("SequenceWithMemory", "C:S B:R")])
def test_where_a_halted_sequence_starts_again(etho, control, again):
    xml = document(f"<ReactiveSequence><C/><{control}><A/><B/></{control}></ReactiveSequence>")
    assert trace(etho, xml, 4, C="SSFS", B="R")[3] == f"{again} => RUNNING"


def test_a_halt_runs_its_own_hook_only(etho):
    parallel = '<Parallel><A _onHalted="halts+=1" _post="posts+=1"/><AlwaysFailure/></Parallel>'
    xml = document(f"<Fallback>{parallel}{holds('halts==1 && posts==0')}</Fallback>")
    assert trace(etho, xml, A="R") == ["A:R ~A => SUCCESS"]


def test_a_parallel_keeps_skipping(etho):
    lines = trace(etho, document('<Parallel><A _skipIf="true"/><B/></Parallel>'), 11, B="R" * 10 + "S")
    assert lines == ["B:R => RUNNING"] * 10 + ["B:S => SUCCESS"]


def test_a_parallel_ends_once_no_child_runs(etho):
    parallels = [
        f'<ForceSuccess><Parallel success_count="{successes}" failure_count="{failures}">{"".join(children)}'
        "</Parallel></ForceSuccess>"
        for count in (1, 2, 3)
        for successes, failures in itertools.product(range(-1, count + 1), repeat=2)
        for children in itertools.product(["<AlwaysSuccess/>", "<AlwaysFailure/>"], repeat=count)
    ]
    assert succeeds(etho, document(sequence(*parallels)))


def test_recovery_with_a_round_robin(etho):
    xml = '<RecoveryNode number_of_retries="4"><A/><RoundRobin{}><R1/><R2/></RoundRobin></RecoveryNode>'
    assert trace(etho, document(xml.format("")), 2, A="FFFSFS") == [
        "A:F R1:S A:F R2:S A:F R1:S A:S => SUCCESS",
        "A:F R2:S A:S => SUCCESS",
    ]
    assert trace(etho, document(xml.format(' wrap_around="false"')), A="F") == ["A:F R1:S A:F R2:S => FAILURE"]


def test_a_rate_controller_throttles_under_a_pipeline(etho):
    xml = document('<PipelineSequence><RateController hz="5"><Plan/></RateController><Follow/></PipelineSequence>')
    planned, followed = "Plan:S Follow:R => RUNNING", "Follow:R => RUNNING"
    assert trace(etho, xml, 4, "--rate=10", Follow="R") == [planned, followed, planned, followed]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<Timeout msec="200"><A/></Timeout>', ["A:R => RUNNING", "A:R => RUNNING", "~A => FAILURE"]),
        ('<Timeout msec="0"><A/></Timeout>', ["A:R => RUNNING"] * 3),
        ('<Delay delay_msec="200"><B/></Delay>', ["=> RUNNING", "=> RUNNING", "B:S => SUCCESS"]),
        ('<Sleep msec="100"/>', ["=> RUNNING", "=> SUCCESS", "=> RUNNING"]),
        ('<Sleep msec="0"/>', ["=> SUCCESS"] * 3),
        (
            '<LoopString queue="a;b" value="{v}"><B _skipIf="v!=\'b\'"/></LoopString>',
            ["=> RUNNING", "B:S => RUNNING", "=> SUCCESS"],
        ),
    ],
)
def test_timers_and_loops(etho, body, expected):
    assert trace(etho, document(body), 3, "--rate=10", A="R") == expected


def test_tick_once_follows_a_yield(etho):
    xml = document('<Repeat num_cycles="2"><A/></Repeat>')
    assert trace(etho, xml) == ["A:S => RUNNING"]
    assert trace(etho, xml, 1, "--tick-once") == ["A:S A:S => SUCCESS"]


@pytest.mark.parametrize(
    "code",
    [
        "6&3==2",
        "0<1<2 && !(0<3<2)",
        "0x10 + 1e1 == 26 && 7/2 == 3.5 && ~5 == -6 && 2 - -1 == 3",
        "(0x100000001 | 2) == 0x100000003 && (-1 & 255) == 255",
        "a:=b:=2; a*=b a==4",
        "a:=1; a + (a:=5) == 6",
        "a:=0; b:=0; a ? (b=1) : (a=2); a==2 && b==0",
        "s:='a'; s+='{'; s..2 == 'a{2' && s < 'b'",
        "s:='12'; s > 3",
        "time:=1; if:=2; time+if==3",
        "RED == -2 && 'RED' == -2",
    ],
)
def test_scripts(etho, code):
    assert succeeds(etho, document(holds(code)), "--enum=RED=-2")


@pytest.mark.parametrize("mapping", ['_autoremap="true"', 'k="{k}"'])
def test_an_entry_passes_through_subtrees(etho, mapping):
    trees = (
        tree("A", f'<SubTree ID="B" {mapping}/>')
        + tree("B", f'<SubTree ID="C" {mapping}/>')
        + tree("C", script("k+=1"))
    )
    assert succeeds(etho, document(sequence(script("k:=1"), f'<SubTree ID="A" {mapping}/>', holds("k==2")), trees))


def test_the_forms_of_mapping_mix(etho):
    body = sequence(script("a:=1; b:=2; c:=3; z:=4"), '<SubTree ID="T" _autoremap="1" a="5" b="{z}"/>', holds("a==1"))
    assert succeeds(etho, document(body, tree("T", holds("a==5 && b==4 && c==3"))))


def test_literals_keep_their_meaning_through_a_subtree(etho):
    inner = sequence(holds("!(!flag)"), '<LoopInt queue="{items}" value="{@n}"><A _skipIf="@n!=2"/></LoopInt>')
    xml = document('<SubTree ID="T" flag="true" items="1;2"/>', tree("T", inner))
    assert trace(etho, xml, 3) == ["=> RUNNING", "A:S => RUNNING", "=> SUCCESS"]


@pytest.mark.parametrize("zero", ["OFF", "0", "0.0"])
def test_a_switch_matches_numbers(etho, zero):
    xml = document(
        sequence(script(f"v:={zero}"), '<Switch2 variable="{v}" case_1="1" case_2="0"><A/><B/><D/></Switch2>')
    )
    assert trace(etho, xml, 1, "--enum=OFF=0") == ["B:S => SUCCESS"]


def test_an_entry_that_is_not_set_matches_no_case_and_cannot_be_copied(etho):
    switch = '<Switch2 variable="{v}" case_1="1" case_2="0"><A/><B/><D/></Switch2>'
    assert trace(etho, document(sequence(switch, '<SetBlackboard value="{v}" output_key="w"/>'))) == ["D:S => FAILURE"]
    source = etho("import", "t.xml").stdout
    etho.write("t.etho", source.replace("    tree {", "    on spawn { v = 0 }\n    tree {"))
    assert etho("mock", "t.etho", "--ticks=1").stdout == "B:S => SUCCESS\n"


def test_digits_can_be_compared_with_words(etho):
    assert succeeds(etho, document(sequence('<SetBlackboard value="2" output_key="m"/>', holds("m != 'a' && m > 1"))))


def test_absent_and_empty_ports_differ(etho):
    model = (
        '<TreeNodesModel><Action ID="Say"><input_port name="words" default="x" type="std::string"/>'
        '<output_port name="count" type="int"/></Action></TreeNodesModel>'
    )
    source = etho("import", etho.write("t.xml", document(sequence("<Say/>", '<Say words="" count=""/>'), model))).stdout
    assert 'Say(words: "x"' in source and 'Say(words: ""' in source
    assert "var count" not in source


def test_the_model_of_a_subtree_gives_defaults(etho):
    model = '<TreeNodesModel><SubTree ID="T"><input_port name="n" default="3"/></SubTree></TreeNodesModel>'
    assert succeeds(etho, document('<SubTree ID="T"/>', tree("T", holds("n==3")) + model))


def test_version_3(etho):
    check = '<BlackboardCheckInt value_A="${inner}" value_B="7"><A/></BlackboardCheckInt>'
    body = (
        '<SequenceStar><SetBlackboard output_key="outer" value="7"/><SubTree ID="T" inner="outer"/><T inner="outer"/>'
        '<SubTreePlus ID="T" inner="7"/><Repeat num_cycles="2"><B/></Repeat>'
        '<Parallel success_threshold="1"><D/><E/></Parallel></SequenceStar>'
    )
    assert trace(etho, document(body, tree("T", check), version=""), D="R") == [
        "A:S A:S A:S B:S B:S D:R E:S ~D => SUCCESS"
    ]


def test_includes_are_relative_to_their_file_and_may_meet(etho):
    etho.write("sub/b.xml", f'<root BTCPP_format="4" main_tree_to_execute="B">{tree("B", "<Deep/>")}</root>')
    call = tree("A", '<SubTree ID="B"/>')
    etho.write("sub/a.xml", f'<root BTCPP_format="4" main_tree_to_execute="A"><include path="b.xml"/>{call}</root>')
    includes = '<include path="sub/a.xml"/><include path="./sub/../sub/b.xml"/>'
    assert trace(etho, document(sequence("<Top/>", '<SubTree ID="A"/>'), includes)) == ["Top:S Deep:S => SUCCESS"]
    assert etho("mock", "sub/a.xml", "--ticks=1").stdout == "Deep:S => SUCCESS\n"


def test_packages(etho):
    etho.write("prefix/share/nav/t.xml", f'<root BTCPP_format="4">{tree("T", "<A/>")}</root>')
    main = etho.write("main.xml", document('<SubTree ID="T"/>', '<include ros_pkg="nav" path="t.xml"/>'))
    assert "give --package nav=DIR" in etho("check", main, environment={"AMENT_PREFIX_PATH": ""}).stderr
    assert etho("check", main, "--package", "nav=prefix/share/nav").returncode == 0
    assert etho("check", main, environment={"AMENT_PREFIX_PATH": "nowhere:prefix"}).returncode == 0


def test_a_missing_tree_stops_all_but_check(etho):
    main = etho.write("main.xml", document('<SubTree ID="T"/>'))
    assert [etho(command, main).returncode for command in ("check", "mock", "run")] == [0, 1, 1]
    assert "main.xml:3:2: warning: the tree 'T' is defined in no file given" in etho("check", main).stderr
    assert etho("check", main, etho.write("t.xml", f"<root>{tree('T', '<A/>')}</root>")).stderr == ""


@pytest.mark.parametrize(
    ("body", "more", "message"),
    [
        ("<Sequence>", "", "4:3: error: cannot read this as XML"),
        ("<Sequence/>", "", "3:2: error: Sequence takes at least 1 child, but has 0"),
        ("<A/><B/>", "", "2:2: error: a tree needs exactly one child"),
        ("<Repeat><A/></Repeat>", "", "3:2: error: Repeat needs the port 'num_cycles'"),
        ('<Repeat num_cycle="1"><A/></Repeat>', "", "did you mean 'num_cycles'?"),
        ('<Repeat num_cycles="many"><A/></Repeat>', "", "3:9: error: 'num_cycles' cannot be 'many'"),
        ('<Parallel success_count="2"><A/></Parallel>', "", "3:11: error: 'success_count' is 2, which is more"),
        ('<A p="1" p="2"/>', "", "3:10: error: the attribute 'p' is given twice"),
        (script("a := (1"), "", "3:9: error: in the script 'code': expected ')' at its end"),
        (script("(" * 500), "", "expected less nesting, as the limit is 64"),
        ("<Inverter>" * 300 + "<A/>" + "</Inverter>" * 300, "", "nested more than 256 deep"),
        ('<SubTree ID="T"/>', tree("T", '<SubTree ID="Main"/>'), "in a cycle: Main -> T -> Main"),
        ("<A/>", '<include path="t.xml"/>', "5:2: error: these files include each other in a cycle: t.xml -> t.xml"),
        ("<A/>", '<include path="sub/gone.xml"/>', "5:2: error: cannot include 'sub/gone.xml'"),
        (
            '<SubTree ID="T0"/>',
            "".join(tree(f"T{i}", sequence(*[f'<SubTree ID="T{i + 1}"/>'] * 2)) for i in range(40)),
            "more than 20000 nodes",
        ),
        (sequence(*['<SubTree ID="T"/>'] * 50), tree("T", f'<Script code="{"a:=1;" * 20000}"/>'), "more than 4 MiB"),
    ],
    ids=lambda value: value[:24],
)
def test_errors(etho, body, more, message):
    result = etho("check", etho.write("t.xml", document(body, more)))
    assert result.returncode == 1 and result.stderr.startswith("t.xml:") and message in result.stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<A _skipif="true"/>', "3:4: warning: the attribute '_skipif' does nothing; did you mean '_skipIf'?"),
        ('<RetryUntilSuccesful num_attempts="1"><A/></RetryUntilSuccesful>', "old spelling of 'RetryUntilSuccessful'"),
        ("<inverter><A/></inverter>", "runs as a Sequence; did you mean 'Inverter'?"),
        ("<AlwaysSucess/>", "did you mean 'AlwaysSuccess'?"),
        (holds("helth > 1"), "3:18: warning: nothing in the tree sets 'helth'"),
    ],
)
def test_warnings(etho, body, message):
    result = etho("check", etho.write("t.xml", document(body)))
    assert result.returncode == 0 and message in result.stderr


def test_an_error_in_a_tick_names_its_place_in_the_xml(etho):
    xml = document(sequence("<A/>", script("n:='many'"), '\n<Repeat num_cycles="{n}"><B/></Repeat>'))
    result = etho("mock", etho.write("t.xml", xml))
    assert (result.returncode, result.stdout) == (1, "A:S => ERROR\n")
    assert result.stderr.startswith("t.xml:4:2: error: ") and "'num_cycles' holds a text that is no" in result.stderr


def test_a_byte_order_mark_and_line_ends_change_nothing(etho):
    xml = document(sequence("<!-- café\n au lait -->", script("a:='é';\n\tb:=1"), '<A name="où"/>'))
    clean = etho("import", etho.write("t.xml", xml)).stdout
    assert "# café\n        # au lait\n" in clean and "# où\n        A()" in clean
    assert etho("import", etho.write("t.xml", "\ufeff" + xml.replace("\n", "\r\n"))).stdout == clean
    assert succeeds(etho, xml)


def test_run_takes_xml_and_a_snapshot_keeps_its_timers(etho):
    main = etho.write("t.xml", document(sequence('<Sleep msec="100"/>', script("naps+=1"))))
    whole = etho("run", main, "--spawn=Main=20", "--ticks=9", "--dump=Main", "--hash")
    assert whole.stdout.splitlines()[20] == "19,running,2"
    assert etho("run", main, "--spawn=Main=20", "--ticks=2", "--save=s").returncode == 0
    assert etho("run", main, "--load=s", "--ticks=7", "--dump=Main", "--hash").stdout == whole.stdout


@pytest.mark.parametrize(("options", "second"), [([], "B:R"), (["--condition=A"], "A:S B:R")])
def test_the_sort_of_a_leaf_can_be_given(etho, options, second):
    xml = document("<PipelineSequence><A/><B/></PipelineSequence>")
    assert trace(etho, xml, 2, *options, B="R")[1] == f"{second} => RUNNING"


def test_mock_chooses_a_tree_that_no_other_calls(etho):
    trees = tree("Part", "<A/>") + tree("Whole", sequence("<B/>", '<SubTree ID="Part"/>'))
    xml = f'<root BTCPP_format="4">{trees}</root>'
    assert trace(etho, xml) == ["B:S A:S => SUCCESS"]
    assert trace(etho, xml, 1, "--tree=Part") == ["A:S => SUCCESS"]
    assert "there are several trees" in etho("run", "t.xml").stderr


@pytest.mark.parametrize("option", ["--leaf=A", "--leaf=A=SX", "--enum=A=b", "--format=5", "--package=p"])
def test_wrong_calls(etho, option):
    assert etho("mock", etho.write("t.xml", document("<A/>")), option).returncode == 2


@pytest.mark.parametrize(
    ("body", "leaves", "expected"),
    [
        # A skip counts only on its own tick.
        (
            '<RoundRobin><B/><D _skipIf="true"/><E/></RoundRobin>',
            {"B": "FS", "E": "RF"},
            ["B:F E:R => RUNNING", "E:F B:S => SUCCESS"],
        ),
        # The condition of a WhileDoElse is not cleared, so the period holds.
        (
            '<WhileDoElse><RateController hz="10"><C/></RateController><B/></WhileDoElse>',
            {"B": "R"},
            ["C:S B:R => RUNNING", "=> RUNNING", "=> RUNNING", "C:S B:R => RUNNING"],
        ),
        (
            '<PipelineSequence><C/><TryCatch catch_on_halt="true"><B/><D/></TryCatch></PipelineSequence>',
            {"C": "SF", "B": "R"},
            ["C:S B:R => RUNNING", "C:F ~B D:S => FAILURE"],
        ),
        # A loop that has ended does not start again until it is cleared.
        (
            '<PipelineSequence><LoopInt queue="1"><B/></LoopInt><D/></PipelineSequence>',
            {"D": "R"},
            ["B:S => RUNNING", "D:R => RUNNING", "D:R => RUNNING"],
        ),
        (
            "<PipelineSequence><B/><D/><E/></PipelineSequence>",
            {"B": "SRRF", "D": "RS", "E": "R"},
            ["B:S D:R => RUNNING", "B:R D:S E:R => RUNNING", "B:R D:R E:R => RUNNING", "B:F ~D ~E => FAILURE"],
        ),
    ],
)
def test_what_children_store_under_and_around_nav2_controls(etho, body, leaves, expected):
    assert trace(etho, document(body), len(expected), **leaves) == expected


def test_a_parallel_reads_its_thresholds_once_a_tick(etho):
    parallel = '<Parallel success_count="{n}"><A _onSuccess="n=1"/><B/></Parallel>'
    assert trace(etho, document(sequence(script("n:=2"), parallel)), B="R") == ["A:S B:R => RUNNING"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named_as_the_cause(etho, encoding):
    (etho.folder / "wide.xml").write_text('<?xml version="1.0"?><root BTCPP_format="4"/>', encoding=encoding)
    result = etho("check", "wide.xml")
    assert result.returncode == 1
    assert "this file is UTF-16; save it as UTF-8" in result.stderr
