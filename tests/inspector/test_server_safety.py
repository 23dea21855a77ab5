"""Who may ask, and which files a request can reach."""

import os
import re
import signal
import socket
import time
from pathlib import Path

import pytest

SOURCE = "agent A { var n = 0 }\n"
SECRET = "const SECRET = hunter2 +\n"


def test_the_first_line_is_a_loopback_address_with_a_new_token(studio):
    one, other = studio(SOURCE), studio(SOURCE)
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}", one.address)
    assert one.token != other.token


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="it reads Linux's table of sockets")
def test_it_listens_on_loopback_alone(studio):
    port = f":{studio(SOURCE).port:04X}"
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == ["0100007F" + port]


def test_a_request_needs_the_token_the_host_and_the_origin(studio):
    page = studio(SOURCE)
    own = f"127.0.0.1:{page.port}"
    wrong_headers = [
        {"X-Etho-Token": None},
        {"X-Etho-Token": ""},
        {"X-Etho-Token": page.token[:-1]},
        {"X-Etho-Token": page.token + "0"},
        {"X-Etho-Token": page.token[::-1]},
        {"Host": f"site.invalid:{page.port}"},
        {"Host": f"site.invalid:{page.port}", "Origin": f"http://site.invalid:{page.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "null"},
        {"Origin": f"https://{own}"},
        {"Origin": f"http://{own}.site.invalid"},
        {"Origin": f"http://127.0.0.1:{page.port + 1}"},
    ]
    for headers in wrong_headers:
        assert page.send("POST", "/api/world/step", "{}", headers)[0] == 403, headers
    assert page.send("POST", f"/api/world/step?token={page.token}", "{}", {"X-Etho-Token": None})[0] == 403
    assert page.frame()["tick"] == 0
    assert page.send("POST", "/api/world/step", "{}", {"Origin": f"http://{own}"})[0] == 200


def test_the_page_needs_the_token_and_may_load_nothing(studio):
    page = studio(SOURCE)
    assert [page.send("GET", path)[0] for path in ("/", "/?token=", "/?token=" + "0" * 32)] == [403] * 3
    status, _, headers = page.send("GET", f"/?token={page.token}")
    assert status != 403
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_the_browser_is_started_with_an_address_that_works_once(launch, command, folder):
    for opener in (folder / "xdg-open", folder / "open"):
        opener.write_text('#!/bin/sh\necho "$1"\n')
        opener.chmod(0o700)
    (folder / "page.html").write_text("the page")
    variables = {"PATH": str(folder), "ETHO_STUDIO_PAGE": "page.html"}
    page = launch(command, "studio", "main.etho", "--port", "0", environment=variables)
    invitation = page.process.stdout.readline().strip()
    assert page.token not in invitation
    path = invitation.removeprefix(f"http://127.0.0.1:{page.port}")
    status, _, headers = page.send("GET", path)
    assert (status, headers["Location"]) == (303, page.address)
    assert page.send("GET", path)[0] == 403
    assert page.send("GET", f"/?token={page.token}")[:2] == (200, b"the page")


def test_a_flood_is_refused(studio):
    page = studio(SOURCE)
    request = f"GET /nothing?token={page.token} HTTP/1.1\r\nHost: 127.0.0.1:{page.port}\r\n\r\n".encode()
    statuses, deadline = set(), time.monotonic() + 60
    with socket.create_connection(("127.0.0.1", page.port), timeout=30) as connection:
        while b"429" not in statuses and time.monotonic() < deadline:
            connection.sendall(request * 100)
            answers = b""
            while answers.count(b'"}') < 100:
                more = connection.recv(1 << 16)
                assert more
                answers += more
            statuses.update(re.findall(rb"HTTP/1.1 (\d+)", answers))
    assert statuses == {b"404", b"429"}


def test_there_is_nothing_else_to_get(studio):
    page = studio(SOURCE)
    for method, path in [("GET", "/main.etho"), ("GET", "/api/world/step"), ("PUT", "/main.etho"), ("OPTIONS", "/")]:
        status, _, headers = page.send(method, f"{path}?token={page.token}", "")
        assert (status, headers["Access-Control-Allow-Origin"]) == (404, None)


def test_malformed_and_huge_requests_are_refused(studio):
    page = studio(SOURCE)
    for body in (b"", b"[]", b"{", b'{"a": "\xff"}', b"[" * 100_000):
        assert page.send("POST", "/api/world/step", body)[0] == 400
    assert page.send("POST", "/api/no/such", "{}")[0] == 404
    assert page.send("POST", "/api/world/step", b" " * (16 * 2**20 + 1))[0] == 413
    assert not page.edit("const C = " + "(" * 100_000)["applied"]
    assert "malformed" in page.refusal("world/seek", tick="one")
    assert page.frame()["tick"] == 0


@pytest.mark.parametrize(
    ("used", "reason"),
    [
        ("../secret.etho", "outside"),
        ("{outside}/secret.etho", "outside"),
        ("../program2/secret.etho", "outside"),
        ("link.etho", "link"),
        ("door/secret.etho", "link"),
        ("notes.txt", ".etho"),
        ("pipe.etho", "plain file"),
    ],
)
def test_use_reaches_only_the_sources_of_the_folder(studio, folder, used, reason):
    outside = folder.parent
    (outside / "program2").mkdir()
    secrets = [outside / "secret.etho", outside / "program2" / "secret.etho", folder / "notes.txt"]
    for path in secrets:
        path.write_text(SECRET)
    (folder / "link.etho").symlink_to(secrets[0])
    (folder / "door").symlink_to(outside)
    os.mkfifo(folder / "pipe.etho")
    used = used.format(outside=outside)
    page = studio(f'use "{used}"\n')
    assert reason in page.first_reload["messages"][-1]["message"]
    changes = page("files/changes", versions={used: ""})
    assert "hunter2" not in str([page.project, page.first_reload, changes])

    sources = {used: ""}
    page("files/open", sources=sources)
    assert "hunter2" not in str(page("files/changes", versions={used: ""}))
    assert "cannot save" in page.refusal("files/save", name=used, text="", version="", sources=sources)
    assert [path.read_text() for path in secrets] == [SECRET] * 3


OUT_OF_REACH = ["../secret", "{outside}/secret", "link", "door/secret", "door/../../secret", "..\\\\secret"]


def plant(folder, ending, content):
    """The same file inside the folder, as `own`, and outside it, with links that lead there."""
    for path in (folder / f"own{ending}", folder.parent / f"secret{ending}"):
        path.write_bytes(content)
    (folder / f"link{ending}").symlink_to(folder.parent / f"secret{ending}")
    (folder / "door").symlink_to(folder.parent)
    return [name.format(outside=folder.parent) + ending for name in OUT_OF_REACH]


def test_an_edit_reaches_only_the_images_of_the_folder(studio, folder):
    names = plant(folder, ".pgm", b"P5 1 1 255 \xff")
    page = studio(SOURCE)
    source = 'world {{ size 4, 4; field f = image("{}") }}'
    for name in names:
        edited = page.edit(source.format(name))
        assert not edited["applied"]
        assert "the studio does not read" in edited["messages"][-1]["message"]
    assert "the studio does not read" not in str(page.edit(source.format("own.pgm")))


def test_xml_includes_only_the_files_of_the_folder(studio, etho, folder):
    root = '<root BTCPP_format="4" main_tree_to_execute="{0}">{1}<BehaviorTree ID="{0}">{2}</BehaviorTree></root>'
    names = plant(folder, ".xml", root.format("Inner", "", '<Script code="hunter2 := 1"/>').encode())
    (folder / "main.xml").write_text(root.format("Main", "", "<AlwaysSuccess/>"))
    if "reads no XML" in etho("check", "main.xml").stderr:
        pytest.skip("this build reads no XML")
    page = studio(None, name="main.xml")
    for name in [*names, "own.xml"]:
        (folder / "main.xml").write_text(root.format("Main", f'<include path="{name}"/>', '<SubTree ID="Inner"/>'))
        assert ("hunter2" in str(page("files/open"))) == (name == "own.xml"), name


def test_the_folder_can_be_widened(studio, folder):
    (folder.parent / "common.etho").write_text(SOURCE)
    assert studio('use "../common.etho"\n', "--folder", "..").first_reload["applied"]


def test_a_file_that_the_program_does_not_use_is_out_of_reach(studio, folder):
    (folder / "other.etho").write_text(SECRET)
    page = studio(SOURCE)
    assert page("files/changes", versions={"other.etho": ""}) == {"files": []}
    assert "does not use" in page.refusal("files/save", name="new.etho", text="", version="")
    assert not (folder / "new.etho").exists()


def test_a_file_that_became_a_link_is_not_followed(studio, folder):
    page = studio(SOURCE)
    (folder.parent / "target").write_text(SOURCE)
    (folder / "main.etho").unlink()
    (folder / "main.etho").symlink_to(folder.parent / "target")
    assert "link" in page.refusal("files/save", name="main.etho", text="", version=page.project["files"][0]["version"])
    assert (folder.parent / "target").read_text() == SOURCE


def test_what_cannot_be_served_is_told_at_once(studio, etho, folder):
    taken = str(studio(SOURCE).port)
    (folder / "link.etho").symlink_to("main.etho")
    for words, complaint in [
        (["link.etho"], "through a link"),
        (["no/main.etho"], "cannot open the folder"),
        (["main.etho", "--port", taken], "cannot listen"),
    ]:
        result = etho("studio", "--no-open", *words)
        assert (result.returncode, result.stdout) == (1, "")
        assert complaint in result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_cleanly(studio, number):
    if number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("hang-ups are ignored here")
    page = studio(SOURCE)
    page.process.send_signal(number)
    assert page.process.wait(30) == 0
