"""Running, changing, editing and rewinding the studio's own world."""

COUNTER = """event Add(amount: int)
enum Mood { calm, angry }
behaviour Hat { var size = 1 }
agent A {
    var n = 0
    var name = "Ann"
    var mood = Mood.calm
    var friend: A
    var luck = 0.0
    on tick { n += 1; luck += random(0.0, 1.0) }
    on Add(amount) { n += amount; log "added {amount}" }
}
"""
FASTER = COUNTER.replace("n += 1;", "n += 100;")


def test_it_plays_pauses_and_restarts(studio):
    page = studio(COUNTER, "--speed", "100")
    page("world/play")
    page.wait_for(lambda frame: frame["tick"] > 20)
    tick = page("world/pause")["tick"]
    assert page.values()["n"] == str(tick)
    assert page("world/restart")["history"] == {"first": 0, "last": 0}
    assert page.values()["n"] == "0"


def test_it_runs_as_the_command_does(studio, etho):
    page = studio(COUNTER, "--spawn", "A=3", "--seed", "7")
    page.step(5)
    table = etho("run", "main.etho", "--spawn", "A=3", "--seed", "7", "--ticks", "5", "--dump", "A").stdout
    assert table.splitlines()[-1].endswith("," + page.values(2)["luck"])


def test_it_goes_on_from_a_snapshot(studio, etho, folder):
    (folder / "main.etho").write_text(COUNTER)
    etho("run", "main.etho", "--spawn", "A=2", "--ticks", "5", "--save", "saved")
    page = studio(FASTER, "--load", "saved")
    assert (page.step()["tick"], page.values(1)["n"]) == (6, "105")


def test_an_option_that_does_not_fit_is_told_in_both_places(launch, command, folder):
    (folder / "main.etho").write_text(COUNTER)
    page = launch(command, "studio", "main.etho", "--no-open", "--spawn", "B=1")
    complaint = page.refusal("world/reload", sources={})
    assert complaint.startswith("--spawn: ")
    assert page.process.stderr.readline() == f"etho: error: {complaint}\n"


def test_an_empty_world_gets_one_of_each_kind_that_nothing_spawns(studio):
    page = studio("# spawn Gun\nagent Gun { on tick { spawn Shot } }\nagent Shot { }\nagent Wall { }\n")
    assert {kind["name"]: kind["count"] for kind in page.frame()["kinds"]} == {"Gun": 1, "Shot": 0, "Wall": 1}


def test_agents_are_spawned_changed_and_destroyed(studio):
    page = studio(COUNTER)
    assert page("world/spawn", kind="A", count=2, values='n: 5, name: "Bo"') == {"first": 1}
    for variable, value in [("name", 'a "b"'), ("mood", "angry"), ("friend", "A#0"), ("luck", "0.25")]:
        page("world/set", agent=2, variable=variable, value=value)
        assert page.values(2)[variable] == value
    page("world/attach", agent=1, behaviour="Hat", values="size: 3")
    assert page.values(1).items() >= {"n": "5", "name": "Bo", "Hat.size": "3"}.items()
    page("world/detach", agent=1, behaviour="Hat")
    assert "Hat.size" not in page.values(1)
    page("world/destroy", agent=1)
    assert page.frame(agent=1)["agent"] is None
    assert page("world/agents", kind="A") == {"agents": [0, 2], "count": 2}


def test_wrong_changes_are_refused_in_words(studio):
    page = studio(COUNTER)
    assert "'mood'" in page.refusal("world/set", agent=0, variable="mod", value="1")
    assert "expected" in page.refusal("world/set", agent=0, variable="n", value="(1,")
    assert "int" in page.refusal("world/set", agent=0, variable="n", value="true")
    assert "1,000,000" in page.refusal("world/spawn", kind="A", count=2**32 + 1)
    assert "'Hat'" in page.refusal("world/attach", agent=0, behaviour="Hut")
    assert page.refusal("world/destroy", agent=9)
    assert page.values()["n"] == "0"


def test_the_description_names_what_can_be_used(studio):
    description = studio(COUNTER)("world/describe")
    assert description["behaviours"] == ["Hat"]
    assert {"name": "Add", "fields": [{"name": "amount", "sort": "int", "isList": False}]} in description["events"]
    assert description["kinds"][0]["variables"][2]["members"] == ["calm", "angry"]
    assert description["sources"] == {"main.etho": COUNTER}


def test_events_reach_agents_and_their_lines_the_log(studio):
    page = studio(COUNTER, "--spawn", "A=1000")
    page("world/send", event="Add", values="2", to=1)
    page.step()
    (line,) = page.frame()["log"]
    assert (line["tick"], line["agent"], line["text"]) == (1, 1, "added 2")
    page("world/send", event="Add", values="amount: 3", to="A")
    page.step()
    assert [each["agent"] for each in page.frame(logAfter=line["serial"])["log"]] == list(range(800, 1000))


FAULTY = "agent A {\n var items = [1]\n var n = 5\n on tick { n = items[n] }\n}\n"


def faults_of(page):
    return [(each["line"], each["tick"], each["count"]) for each in page.frame()["faults"]]


def test_faults_are_those_of_the_tick_that_is_shown(studio):
    page = studio(FAULTY)
    seen = [faults_of(page)]
    for tick in range(1, 7):
        page.step()
        if tick == 3:
            page.edit("\n" + FAULTY)
        seen.append(faults_of(page))
    assert [[(line, count) for line, _, count in each] for each in seen[2:5]] == [[(4, 2)], [], [(5, 1)]]
    for tick in (2, 6, 0, 5, 3, 1):
        page("world/seek", tick=tick)
        assert faults_of(page) == seen[tick]
    for expected in seen[2:]:
        page.step()
        assert faults_of(page) == expected


def test_a_fault_that_a_change_in_the_past_avoids_is_gone(studio):
    page = studio(FAULTY)
    page.step(3)
    page("world/seek", tick=0)
    page("world/set", agent=0, variable="n", value="0")
    page.step()
    assert faults_of(page) == []


def test_a_fault_names_its_line(studio):
    page = studio(FAULTY)
    page.step(2)
    (fault,) = page.frame()["faults"]
    assert (fault["file"], fault["line"], fault["count"]) == ("main.etho", 4, 2)


def test_an_edit_keeps_the_values_and_a_broken_one_changes_nothing(studio, folder):
    page = studio(COUNTER)
    revision = page.step(2)["revision"]
    assert not page.edit("agent {")["applied"]
    assert page.edit(COUNTER)["applied"]
    assert page.frame()["revision"] == revision
    assert page.edit(FASTER)["applied"]
    assert page.step()["revision"] > revision
    assert page.values()["n"] == "102"
    assert (folder / "main.etho").read_text() == COUNTER


def test_values_are_lost_unasked_only_if_rewinding_gets_them_back(studio):
    page = studio(COUNTER)
    nameless = COUNTER.replace('var name = "Ann"', "")
    page("world/set", agent=0, variable="name", value="Bo")
    assert not page.edit(nameless)["applied"]
    page.step(2)
    reloaded = page.edit(nameless)
    assert (reloaded["applied"], reloaded["losses"]) == (True, "A.name (removed)")
    page("world/seek", tick=1)
    assert page.values()["name"] == "Bo"


def test_a_crowd_that_ran_away_can_be_mended_and_goes_on(studio):
    source = "agent A { var n = 0; on tick { repeat 1 { n += 1 } } }"
    page = studio(source, "--spawn", "A=17000", "--limit", "total_work=1048576")
    page.step(2)
    assert page.edit(source.replace("repeat 1", "repeat 1000"))["applied"]
    assert "total_work" in page.refusal("world/step")
    status = page.frame()
    assert "total_work" in status["stop"]["error"]
    assert (status["tick"], page.values()["n"]) == (2, "2")
    assert page.edit(source.replace("repeat 1", "repeat 10"))["applied"]
    page.step()
    assert page.values()["n"] == "12"


def eventful_run(page):
    """Returns the values at each tick, as the world last had them."""
    changes = {
        2: lambda: page("world/send", event="Add", values="7", to=0),
        4: lambda: page.edit(FASTER),
        6: lambda: page.edit(FASTER.replace("var luck", "var more = 1\n var luck")),
    }
    seen = [page.values()]
    for tick in range(1, 9):
        page.step()
        changes.get(tick, lambda: None)()
        seen.append(page.values())
    return seen


def test_every_tick_comes_back_across_edits_and_input(studio):
    page = studio(COUNTER)
    seen = eventful_run(page)
    for tick in (3, 0, 8, 5, 4, 7, 1, 6, 2, 0):
        assert page("world/seek", tick=tick)["history"] == {"first": 0, "last": 8}
        assert page.values() == seen[tick]
    for expected in seen[1:]:
        page.step()
        assert page.values() == expected
    assert page.step()["history"]["last"] == 9
    assert len(page.frame()["log"]) == 1


def test_looking_back_keeps_what_was_changed_since_the_last_tick(studio):
    page = studio(COUNTER)
    page.step(3)
    page("world/set", agent=0, variable="n", value="50")
    page("world/seek", tick=1)
    assert page.refusal("world/set", agent=0, variable="n", value="true")
    assert page("world/seek", tick=99)["tick"] == 3
    assert page.values()["n"] == "50"


def test_a_change_in_the_past_goes_on_with_the_newest_text(studio):
    page = studio(COUNTER)
    eventful_run(page)
    page("world/seek", tick=1)
    page("world/set", agent=0, variable="n", value="0")
    frame = page.frame()
    assert (frame["history"]["last"], frame["log"]) == (1, [])
    page.step(2)
    assert page.values()["n"] == "200"


def test_the_history_stays_within_its_memory(studio):
    page = studio(COUNTER, "--spawn", "A=6000", "--history", "1")
    for tick in range(1, 13):
        page.step()
        page.edit(f"{COUNTER}# {tick}")
    history = page.step()["history"]
    assert 0 < history["first"] < history["last"] - 1
    status = page("world/seek", tick=0)
    assert int(page.values()["n"]) == status["tick"] == status["history"]["first"] < 13


def test_a_world_too_large_for_its_history_still_runs(studio):
    assert studio(COUNTER, "--spawn", "A=100000", "--history", "1").step(3)["history"] == {"first": 3, "last": 3}


def test_plots_have_a_sample_for_each_tick(studio):
    page = studio(COUNTER, "--spawn", "A=2")
    series = [{"agent": 0, "variable": "n"}, {"kind": "A", "variable": "n"}, {"kind": "A"}]
    page("world/plots", series=series)
    page("world/set", agent=1, variable="n", value="10")
    page.step(2)
    page("world/destroy", agent=0)
    page.step()
    plots = page("world/plots", series=series)["plots"]
    assert [plot["values"] for plot in plots] == [[0, 1, 2, None], [0, 6, 7, 13], [2, 2, 2, 1]]
    assert "at most 8" in page.refusal("world/plots", series=series * 3)
