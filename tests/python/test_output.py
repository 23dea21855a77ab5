"""Log lines are kept packed, in a batch for each tick."""

import pytest

import etho


def test_lines_come_out_as_written_among_events():
    source = 'event Hi\nagent Bee { on tick { log "é {id}"; send Hi to host; log "" } }'
    world = etho.World(etho.compile(source))
    world.spawn("Bee", 2)
    world.step()
    assert world.take_logs() == [etho.Log(1, id, "Bee", text) for id in (0, 1) for text in (f"é {id}", "")]
    assert [(event.writer, event.name) for event in world.take_events()] == [(0, "Hi"), (1, "Hi")]


def test_the_oldest_are_dropped_from_within_a_tick(monkeypatch):
    monkeypatch.setattr(etho.output, "KEPT_LINES", 10)
    world = etho.World(etho.compile('agent Bee { on tick { log "{id}" } }'))
    world.spawn("Bee", 25)
    for _ in range(3):
        world.step()
    with pytest.warns(RuntimeWarning, match="oldest 40 log lines"):
        kept = [(log.tick, log.writer) for log in world.take_logs()]
    assert kept == [(2, id) for id in range(15, 25)] + [(3, id) for id in range(25)]
