import json
import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CURSOR = "‸"

PROGRAM = """use space
use blocks
enum Mood { calm, cross }
## A call for *help*.
event Cry(
    ## How far it carries.
    volume = 1.0
)
const LIMIT = 3
world { size 9, 9; var noise = 0; field grass }
behaviour Shy { var fear = 0.0 }
tree Hide(speed: float) { idle }
agent Cat {
    has Body
    ## Nine at birth.
    var lives = 9
    %s
}
"""


def framed(message):
    body = message if isinstance(message, str) else json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
    return f"Content-Length: {len(body.encode())}\r\n\r\n{body}"


def position_in(text):
    lines = re.split(r"\r\n|\n", text[: text.index(CURSOR)])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Editor:
    """Gathers messages, and then plays them to a server."""

    def __init__(self, etho):
        self.etho = etho
        self.messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]

    def uri(self, name):
        return (self.etho.folder / name).as_uri()

    def tell(self, method, name, **more):
        document = {"uri": self.uri(name), **more.pop("document", {})}
        self.messages.append({"method": f"textDocument/{method}", "params": {"textDocument": document, **more}})

    def open(self, text, name="a.etho"):
        self.tell("didOpen", name, document={"text": text.replace(CURSOR, "")})

    def play(self):
        ending = [{"id": "last", "method": "shutdown"}, {"method": "exit"}]
        result = self.etho("lsp", typed="".join(map(framed, self.messages + ending)))
        assert (result.returncode, result.stderr) == (0, "")
        _, *parts = re.split(r"Content-Length: (\d+)\r\n\r\n", result.stdout)
        assert [int(length) for length in parts[::2]] == [len(body.encode()) for body in parts[1::2]]
        return [json.loads(body) for body in parts[1:-2:2]]

    def ask(self, method, text, name="a.etho"):
        self.open(text, name)
        self.tell(method, name, **({"position": position_in(text)} if CURSOR in text else {}))
        self.messages[-1]["id"] = 1
        return self.play()[-1]["result"]

    def diagnostics(self):
        """The last that were published for each file."""
        published = [each["params"] for each in self.play() if "method" in each]
        return {each["uri"]: each["diagnostics"] for each in published}


@pytest.fixture
def editor(etho):
    return Editor(etho)


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


COMPLETIONS = [
    ("on tick { let near = 1\n ‸ }", "near lives pos Hide wait", "Cry var"),
    ("on tick { { let inner = 1 }\n lives = l‸\n }", "lives LIMIT length tick", "inner fear wait"),
    ("on tick { log pos.‸ }", "x y", "z lives"),
    ("on tick { log Mood.c‸ }", "calm cross", "lives"),
    ("on tick { world.‸\n }", "noise grass size", "lives"),
    ("on tick { self.‸ }", "lives pos", "fear"),
    ("on tick { if any(o in Cat within 3 where o.‸\n }", "lives pos id", "fear LIMIT"),
    ("on tick { log nearest(o in Cat).‸ }", "lives", "fear"),
    ("on tick { log sum(o.‸ for o in Shy) }", "fear", "lives"),
    ("on tick { log count(o in ‸) }", "Cat Shy", "lives"),
    ("on tick { log count(o in Cat w‸) }", "within where", "lives"),
    ('on tick { log "{li‸}" }', "lives", "wait"),
    ("on tick { send ‸ }", "Cry", "Cat lives"),
    ("on tick { send Cry(‸) to self }", "volume lives", "speed"),
    ("on tick { spawn 3 ‸ }", "Cat", "Shy"),
    ("on tick { spawn Cat(pos: pos, ‸) }", "lives", "LIMIT"),
    ("on tick { attach ‸ }", "Shy", "Cat"),
    ("on Cry(volume) { lives = int(‸\n }", "volume sender", "speed"),
    ("on Cry(‸) { }", "volume", "lives"),
    ("on ‸", "tick Cry", "lives"),
    ("on draw { draw ‸ }", "circle", "lives"),
    ("tree { Hide(‸) }", "speed lives", "volume"),
    ("tree { check heard(‸) }", "Cry", "lives"),
    ("tree { for i in 0..3 { wait ‸ } }", "i", "wait"),
    ("tree { select { ‸ } }", "when else", "wait"),
    ("machine { state Rest { when done -> ‸ }\n state Play { } }", "Rest Play", "lives"),
    ("machine { state Rest { goto ‸ } }", "Rest", "lives"),
    ("circuit { vel = ‸\n block later = 1 }", "later smooth", "wait"),
    ("var pal: ‸", "Cat int list", "lives"),
    ("has Shy, ‸", "Body", "Cat"),
    ("‸", "var on tree", "wait agent"),
    ("}\nuse ‸\nagent B {", "steer", "lives"),
]


@pytest.mark.parametrize(("member", "present", "absent"), COMPLETIONS)
def test_completion(editor, member, present, absent):
    labels = [item["label"] for item in editor.ask("completion", PROGRAM % member)["items"]]
    assert set(labels) & set(f"{present} {absent}".split()) == set(present.split())
    assert len(labels) == len(set(labels))


@pytest.mark.parametrize(
    "member", ["# li‸", 'on tick { log "li‸" }', "var ‸", "on tick { log 1‸ }", "on tick { log 1.‸ }"]
)
def test_no_completion(editor, member):
    assert editor.ask("completion", PROGRAM % member)["items"] == []


def test_every_built_in_function_is_offered(editor):
    names = re.findall(r'^    \{"(\w+)", \w+, \d', (ROOT / "src/compile/builtins.c").read_text(), re.MULTILINE)
    offered = {item["label"] for item in editor.ask("completion", "const A = ‸")["items"] if item["documentation"]}
    assert len(names) > 30
    assert set(names) <= offered


@pytest.mark.parametrize(
    ("member", "start"),
    [
        ("on tick { li‸ves = 1; wait +* }", "var Cat.lives: int = 9\n\nNine at birth."),
        ("on tick { lives = ‸lives + }", "var Cat.lives: int = 9"),
        ("on tick { let way = pos * 2; log way‸ }", "way: vec2"),
        ("on tick { send C‸ry to self }", "event Cry(volume: float = 1.0)\n\nA call for *help*."),
        ("on tick { send Cry(‸volume: 2) to self }", "volume: float = 1.0\n\nHow far it carries."),
        ("on tick { log Mood.c‸alm }", "Mood.calm"),
        ("on tick { log gr‸ass[pos] }", "field grass: float"),
        ("on tick { log cl‸amp(1, 2, 3) }", "clamp(x, low, high)"),
        ("tree { ‸Hide(1) }", "tree Hide(speed: float)"),
        ("tree { w‸ait until true }", "wait until"),
        ("tree { reactive seq‸uence { } }", "reactive sequence"),
        ("circuit { block ‸late = lives > 0 }", "late: bool"),
    ],
)
def test_hover(editor, member, start):
    assert editor.ask("hover", PROGRAM % member)["contents"]["value"].startswith(start)


def test_a_comment_is_not_taken_for_markdown(editor):
    editor.messages[0]["params"]["capabilities"] = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    contents = editor.ask("hover", PROGRAM % "on C‸ry { }")["contents"]
    assert contents == {
        "kind": "markdown",
        "value": "```etho\nevent Cry(volume: float = 1.0)\n```\nA call for \\*help\\*.",
    }


@pytest.mark.parametrize(
    "member",
    [
        "on tick { let §é = 1; { let é = 2 }; log ‸é }",
        'on tick { log "🐈"; for §i in 0..2 { log ‸i } }',
        "on tick { log count(§o in Cat where ‸o.lives > 0) }",
        "machine { state A { goto ‸B }\r\n state §B { } }",
        "circuit { lives = ‸n; block §n: int = 1 }",
        "tree { ‸T(1) }\n tree §T(a: int) { }",
        "tree T(§a: int) { log ‸a }",
    ],
)
def test_definition(editor, member):
    text = "\ufeff" + PROGRAM % member
    found = editor.ask("definition", text.replace("§", ""))
    assert found["range"]["start"] == position_in(text.replace(CURSOR, "").replace("§", CURSOR))


def test_definitions_in_a_used_file(editor):
    editor.etho.write("é f/b.etho", "\nconst FAR = 1")
    found = editor.ask("definition", 'use "é f/b.etho"\nconst A = ‸FAR')
    assert found == {"uri": editor.uri("é f/b.etho"), "range": span(1, 6, 9)}
    assert editor.ask("definition", 'use "é ‸f/b.etho"')["uri"] == editor.uri("é f/b.etho")


def test_errors_come_and_go(editor):
    editor.open('const A = "🐈{missing}"\r\nconst B = = 1')
    ranges = [each["range"] for each in editor.diagnostics()[editor.uri("a.etho")]]
    assert ranges == [span(0, 14, 21), span(1, 10, 11)]
    editor.tell("didChange", "a.etho", contentChanges=[{"text": "const A = 1"}])
    assert editor.diagnostics() == {editor.uri("a.etho"): []}


def test_a_used_file_is_judged_within_its_program_and_by_its_unsaved_text(editor):
    editor.etho.write("b.etho", "const B = wrong")
    editor.open('use "b.etho"\nconst A = 1')
    assert len(editor.diagnostics()[editor.uri("b.etho")]) == 1
    editor.open("const B = A", "b.etho")
    assert editor.diagnostics() == {editor.uri("a.etho"): [], editor.uri("b.etho"): []}
    editor.tell("didClose", "b.etho")
    assert len(editor.diagnostics()[editor.uri("b.etho")]) == 1


def test_a_pipe_is_not_waited_for(editor):
    os.mkfifo(editor.etho.folder / "pipe")
    editor.open('use "pipe"')
    assert "cannot be read" in editor.diagnostics()[editor.uri("a.etho")][0]["message"]


def test_symbols(editor):
    def names(symbols):
        return [(each["name"], names(each["children"])) if each["children"] else each["name"] for each in symbols]

    nesting = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
    editor.messages[0]["params"]["capabilities"] = {"textDocument": nesting}
    found = editor.ask("documentSymbol", "event E\nagent A { var x = 1; on late tick { }; machine { state S { } } }")
    assert names(found) == ["E", ("A", ["x", "on late tick", ("machine", ["S"])])]


def test_formatting(editor):
    assert editor.ask("formatting", "const  A=1") == [{"range": span(0, 0, 10), "newText": "const A = 1\n"}]
    assert editor.ask("formatting", "const A = 1\n") == []
    assert editor.ask("formatting", "const A=") is None


def test_bad_messages_get_errors_and_the_server_goes_on(editor):
    editor.messages.insert(0, {"id": 1, "method": "shutdown"})
    editor.messages += ["{", "[]", {"id": 2, "method": "nonsense"}, {"id": 3, "method": "textDocument/hover"}]
    assert [each["error"]["code"] for each in editor.play() if "error" in each] == [
        -32002,
        -32700,
        -32600,
        -32601,
        -32602,
    ]


def test_a_source_past_the_limit_is_an_error_in_it(editor):
    editor.open("#" * (4 << 20) + "\n")
    assert "larger than the limit" in editor.diagnostics()[editor.uri("a.etho")][0]["message"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [("Content-Length: 99999999999\r\n\r\n", "limit of 16 MiB"), ("hello\r\n\r\n", "no Content-Length"), ("", "ended")],
)
def test_a_broken_stream_ends_the_server(etho, typed, message):
    result = etho("lsp", typed=typed)
    assert result.returncode == 1
    assert message in result.stderr


@pytest.mark.parametrize("start", ["file://", "file:", "file://localhost"])
def test_each_spelling_of_a_file_uri_finds_the_files_beside_it(etho, start):
    etho.write("b.etho", "const B = 1\n")
    editor = Editor(etho)
    editor.uri = lambda name: f"{start}{etho.folder}/{name}"
    editor.open('use "b.etho"\nconst A = B\n')
    assert [each["params"]["diagnostics"] for each in editor.play() if "params" in each] == [[]]
