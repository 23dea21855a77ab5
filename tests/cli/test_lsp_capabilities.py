"""What the language server does for editors that can do more, or less."""

from test_lsp import Editor, span


def test_the_outline_is_flat_unless_the_editor_can_nest_it(etho):
    editor = Editor(etho)
    outer, inner = editor.ask("documentSymbol", "agent A { var x = 1 }")
    assert (outer["name"], inner["name"]) == ("A", "x")
    assert inner["location"] == {"uri": editor.uri("a.etho"), "range": span(0, 10, 19)}


def test_only_an_editor_that_can_is_asked_to_watch_files(etho):
    editor = Editor(etho)
    editor.messages.append({"method": "initialized", "params": {}})
    assert len(editor.play()) == 1
    watching = {"didChangeWatchedFiles": {"dynamicRegistration": True}}
    editor.messages[0]["params"]["capabilities"] = {"workspace": watching}
    editor.messages.append({"id": "watch", "result": None})
    _, request = editor.play()
    (wanted,) = request["params"]["registrations"]
    assert (request["method"], wanted["method"]) == ("client/registerCapability", "workspace/didChangeWatchedFiles")
    assert wanted["registerOptions"] == {"watchers": [{"globPattern": "**/*.etho"}]}


def test_it_is_initialized_only_once(etho):
    editor = Editor(etho)
    editor.messages *= 2
    assert editor.play()[-1]["error"]["code"] == -32600
