"""Opening, saving and converting."""

import pytest

SOURCE = "agent A { var n = 0 }\n"
TREE = '<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><AlwaysSuccess/></Sequence></BehaviorTree></root>'


def save(page, text, version=None, name="main.etho"):
    known = page.project["files"][0]["version"]
    return page("files/save", name=name, text=text, version=known if version is None else version)


def test_it_lists_the_files_in_use(studio, folder):
    (folder / "parts").mkdir()
    (folder / "parts" / "a.etho").write_text(SOURCE)
    files = studio('use "./parts/a.etho"\nuse space\n').project["files"]
    listed = [(file["name"], file["writable"]) for file in files]
    assert listed == [("main.etho", True), ("parts/a.etho", True), ("<space>", False)]
    assert files[1]["text"] == SOURCE


def test_saving_keeps_the_bytes_and_the_permissions(studio, folder):
    text = "\ufeff# Zo\u00eb \U0001f600\r\n" + SOURCE
    page = studio(text)
    assert page.project["files"][0]["text"] == text
    (folder / "main.etho").chmod(0o640)
    saved = save(page, text + "# more")
    assert (folder / "main.etho").read_bytes() == (text + "# more").encode()
    assert (folder / "main.etho").stat().st_mode & 0o777 == 0o640
    assert [path.name for path in folder.iterdir()] == ["main.etho"]
    assert page("files/changes", versions={"main.etho": saved["version"]}) == {"files": []}


def test_saving_replaces_the_file_whole(studio, folder):
    page = studio(SOURCE)
    with (folder / "main.etho").open() as being_read:
        assert save(page, "# new")["saved"]
        assert being_read.read() == SOURCE


def test_a_change_on_disk_is_noticed_and_never_overwritten(studio, folder):
    page = studio(SOURCE)
    theirs = SOURCE.replace("0", "1")
    (folder / "main.etho").write_text(theirs)
    (changed,) = page("files/changes", versions={"main.etho": page.project["files"][0]["version"]})["files"]
    assert save(page, "# mine") == {"saved": False, "disk": changed}
    assert changed["text"] == (folder / "main.etho").read_text() == theirs
    assert save(page, "# mine", changed["version"])["saved"]


def test_a_new_file_starts_as_a_small_program(studio, folder, etho):
    page = studio(None)
    assert page.frame()["population"] == 50
    assert not (folder / "main.etho").exists()
    assert save(page, page.project["files"][0]["text"])["saved"]
    assert etho("run", "main.etho", "--ticks", "3").returncode == 0


def test_a_new_file_does_not_overwrite_one_made_meanwhile(studio, folder):
    page = studio(None)
    (folder / "main.etho").write_text(SOURCE)
    assert not save(page, "# mine")["saved"]


def test_a_file_that_is_not_utf8_is_only_shown(studio, folder):
    (folder / "main.etho").write_bytes(b"# Zo\xeb\n")
    file = studio(None).project["files"][0]
    assert (file["text"], file["writable"]) == ("# Zo\ufffd\n", False)


def test_a_program_with_errors_has_a_world_once_it_is_mended(studio):
    page = studio("agent A { var n = m }\n")
    assert [(each["line"], each["column"]) for each in page.first_reload["messages"]] == [(1, 19)]
    assert not page.frame()["hasWorld"]
    assert "compiles" in page.refusal("world/step")
    assert page.edit(SOURCE)["applied"]
    assert page.step()["population"] == 1


def test_a_sprite_is_found_beside_the_program_and_nowhere_else(studio, folder):
    (folder / "sprites").mkdir()
    (folder / "sprites" / "ship.png").write_bytes(b"pixels")
    (folder.parent / "private.png").write_bytes(b"private")
    page = studio(SOURCE)
    assert page.answer("files/sprite", {"name": "ship"}, 200).endswith(b"{}pixels")
    assert "no sprite" in page.refusal("files/sprite", name="../private")


@pytest.fixture
def tree(studio, etho, folder):
    (folder / "main.xml").write_text(TREE)
    if "reads no XML" in etho("check", "main.xml").stderr:
        pytest.skip("this build reads no XML")
    return studio(None, name="main.xml")


def test_xml_is_shown_and_run_but_never_written(tree, folder):
    file = tree.project["files"][0]
    assert (tree.project["importedFrom"], file["writable"]) == ("main.xml", False)
    assert tree.step()["population"] == 1
    for name in ("main.xml", file["name"]):
        assert "cannot save" in tree.refusal("files/save", name=name, text="", version=file["version"])
    (folder / "main.xml").write_text(TREE.replace("Main", "Other"))
    assert "Other" in tree("files/changes", versions={file["name"]: file["version"]})["files"][0]["text"]


def test_xml_converts_to_a_new_file(tree, folder):
    (folder / "main.etho").write_text(SOURCE)
    assert "already" in tree.refusal("files/convert")
    (folder / "main.etho").unlink()
    assert tree("files/convert") == {"main": "main.etho"}
    assert (folder / "main.etho").read_text() == tree.project["files"][0]["text"]
    project = tree("files/open")
    assert (project["main"], project["importedFrom"], project["files"][0]["writable"]) == ("main.etho", None, True)
    assert tree("world/reload", sources={})["applied"]
