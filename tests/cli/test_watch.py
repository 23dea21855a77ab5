import signal

import pytest

COUNTER = """
use "word.etho"
agent Counter {
    var count = 0
    on tick { count += 1; log "{WORD} {count}" }
}
"""


@pytest.fixture
def watched(etho):
    etho.write("word.etho", 'const WORD = "old"')
    process = etho.start(COUNTER, "--spawn", "Counter=1", "--watch", "--speed", "4", "--journal", "a.rec")
    etho.read_until(process.stdout, "old 1")
    return process


def count_has_gone_on(line):
    tick, *_, count = line.split()
    return tick == count


def test_a_used_file_is_saved_in_place_and_then_by_renaming(etho, watched):
    etho.write("word.etho", 'const WORD = "new"')
    assert count_has_gone_on(etho.read_until(watched.stdout, "new")[-1])
    (etho.folder / etho.write("aside", 'const WORD = "end"')).replace(etho.folder / "word.etho")
    assert count_has_gone_on(etho.read_until(watched.stdout, "end")[-1])


def test_an_edit_that_does_not_compile_changes_nothing(etho, watched):
    etho.write("main.etho", COUNTER.replace("count += 1", "cuont += 1"))
    assert any("main.etho:5:" in line for line in etho.read_until(watched.stderr, "kept the old version"))
    etho.write("main.etho", COUNTER.replace("{WORD}", "mended"))
    lines = etho.read_until(watched.stdout, "mended")
    assert all(map(count_has_gone_on, lines))
    watched.send_signal(signal.SIGINT)
    assert watched.wait() == 0


def test_a_file_that_is_used_before_it_exists(etho, watched):
    etho.write("main.etho", COUNTER.replace("word.etho", "later.etho"))
    etho.read_until(watched.stderr, "kept the old version")
    etho.write("later.etho", 'const WORD = "later"')
    assert count_has_gone_on(etho.read_until(watched.stdout, "later")[-1])


def test_an_edit_that_loses_values_is_refused(etho, watched):
    etho.write("main.etho", COUNTER.replace("count", "total"))
    assert "Counter.count" in etho.read_until(watched.stderr, "kept the old version")[0]


def test_a_recording_holds_the_reloads(etho, watched):
    etho.write("word.etho", 'const WORD = "new"')
    lines = etho.read_until(watched.stdout, "new")
    watched.send_signal(signal.SIGINT)
    lines += watched.stdout.read().splitlines()
    assert watched.wait() == 0
    assert etho("replay", "a.rec").stdout.splitlines()[1:] == lines


def test_faults_show_as_they_happen(etho):
    process = etho.start("agent A { var x = 0; on tick { x = 1 // x } }", "--spawn", "A=1", "--watch")
    assert "tick 1" in etho.read_until(process.stderr, "error")[-1]
