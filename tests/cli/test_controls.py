PILOT = """
use input
agent Pilot {
    has Controls
    on tick { log "{arrows} {trigger} {pointer} {clicking}" }
}
"""


def test_controls_remember_what_is_held(etho):
    sent = ['1 KeyDown("left")', '1 KeyDown("w")', '2 KeyDown("d")', '2 KeyDown("space")', "2 MouseDown((3, 4), 1)"]
    sent += ['3 KeyUp("left")', '3 KeyUp("w")', '3 KeyUp("space")', "3 MouseUp((3, 4), 3)", "3 MouseMove((5, 6))"]
    options = [f"--send={event} to all Pilot" for event in sent]
    assert etho.lines(PILOT, "--spawn", "Pilot=1", "--ticks", "3", *options) == [
        "1 Pilot#0 (-1, -1) false (0, 0) false",
        "2 Pilot#0 (0, -1) true (3, 4) true",
        "3 Pilot#0 (1, 0) false (5, 6) true",
    ]
