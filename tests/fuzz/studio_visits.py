"""Requests such as the studio's page makes, in the form that inspector_fuzzer.c reads."""

import json
import random
import re

FILE = "fuzz.etho"
ACTIONS = ("insert", "delete", "move", "wrap", "unwrap", "set", "connect", "disconnect", "set port", "delete block")
VIEW = {"left": 0, "top": 0, "width": 100, "height": 60, "columns": 40, "rows": 30}
Requests = dict[str, dict[str, object]]


def questions_about(source: str, draw: random.Random) -> Requests:
    place = {"file": FILE, "offset": draw.randrange(len(source) + 1), "part": draw.randrange(12)}
    edit = {"action": draw.choice(ACTIONS), "block": 0, "index": 1, "source": draw.randrange(9), "name": "value"}
    names = ("text/complete", "text/explain", "edit/structure", "edit/offers", "edit/choices", "edit/copy")
    return {
        **dict.fromkeys(names, {**place}),
        "edit/change": {**place, **edit, "text": draw.choice(("wait 1s", "1 + 2", "guard true { }"))},
        "world/reload": {"allowLoss": True},
        "files/open": {"file": FILE},
    }


def commands_for(source: str, draw: random.Random) -> Requests:
    def declared(word: str) -> str:
        return str(draw.choice(re.findall(rf"\b{word} (\w+)", source) or ["Missing"]))

    lines = source.split("\n")
    line = draw.randrange(len(lines))
    spot = {"file": FILE, "line": line + 1, "column": len(lines[line]) - len(lines[line].lstrip()) + 1}
    stop = {"id": 1, **spot, "lineText": lines[line], "condition": "tick > 1", "selectedOnly": False}
    return {
        "debug/look": {"agent": 0, "profile": True, "mayReplay": True, "breakpoints": [stop]},
        "world/frame": {"view": VIEW, "agent": 0, "logAfter": 0},
        "world/describe": {},
        "world/seek": {"tick": 1},
        "world/speed": {"speed": 2},
        "world/pick": {"x": 1, "y": 1, "reach": 5},
        "world/agents": {"kind": declared("agent"), "skip": 1},
        "world/spawn": {"kind": declared("agent"), "count": 2, "values": f"{declared('var')}: 1", "at": [1, 2]},
        "world/destroy": {"agent": 1},
        "world/set": {"agent": 0, "variable": declared("var"), "value": draw.choice(("1", "(1, 2)", '"a"', "[1]"))},
        "world/attach": {"agent": 0, "behaviour": declared("behaviour")},
        "world/detach": {"agent": 0, "behaviour": declared("behaviour")},
        "world/send": {"event": declared("event"), "values": "", "to": 0},
        "world/plots": {"series": [{"agent": 0, "variable": declared("var")}, {"kind": declared("agent")}]},
        "files/changes": {"versions": {FILE: ""}},
        "text/highlight": {"text": lines[line]},
        "text/format": {"text": lines[line]},
    }


def visit_to_studio(program: bytes) -> bytes:
    source, draw = program.decode(), random.Random(program)
    questions = [f"{name} ,{json.dumps(body)[1:]}" for name, body in questions_about(source, draw).items()]
    commands = [f"{name} {json.dumps(body)}" for name, body in commands_for(source, draw).items()]
    requests = [*draw.sample(questions, 2), *draw.sample(commands, 5), *["world/step {}"] * 3]
    draw.shuffle(requests)
    return "\n".join([json.dumps({"sources": {FILE: source}}), *requests]).encode()
