import os
import pty
import re
import select
import signal

import pytest

ENDLESS = 'agent A {\n var n = 0\n on spawn { log "born" }\n on tick { n = 1 }\n}\n'
CHATTY = 'agent A { on tick { log "hello" } }\n'


def test_ctrl_c_still_prints_the_dump_and_the_hash(etho):
    process = etho.start(ENDLESS, "--spawn", "A=1", "--dump", "A", "--hash")
    assert process.stdout.readline() == "0 A#0 born\n"
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    assert re.fullmatch(r"id,n\n0,[01]\n[0-9a-f]{16}\n", output)


def test_a_closed_pipe_ends_the_run_quietly(etho):
    process = etho.start(CHATTY, "--spawn", "A=1")
    assert process.stdout.readline() == "1 A#0 hello\n"
    process.stdout.close()
    assert process.wait(timeout=60) == 0
    assert process.stderr.read() == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("options", [["--ticks", "1"], []])
def test_a_failed_write_is_an_error(etho, options):
    with open("/dev/full", "wb") as full:
        result = etho.run(CHATTY, "--spawn", "A=1", *options, stdout=full)
    assert result.returncode == 1
    assert "cannot write" in result.stderr


def test_progress_shows_on_a_terminal_alone(etho):
    screen, terminal = pty.openpty()
    piped = etho.start(ENDLESS, "--spawn", "A=1000")
    assert piped.stdout.readline() == "0 A#0 born\n"
    etho.start(ENDLESS, "--spawn", "A=1000", "--quiet", stderr=terminal)
    shown = b""
    while shown.count(b"1000 agents") < 10 and select.select([screen], [], [], 60)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert re.search(rb"tick \d+, 1000 agents", shown)
    piped.send_signal(signal.SIGINT)
    assert piped.communicate(timeout=60)[1] == ""
