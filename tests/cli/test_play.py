"""Plays in a window of a private X server, with real key presses."""

import array
import os
import subprocess
import time
import wave

import pytest
from PIL import ImageGrab

GAME = """
use input
use sound
use space
world {
    size 40, 20
    on start { spawn Pilot() }
    on KeyDown(key) { log "down {key}" }
    on KeyUp(key) { log "up {key}" }
    on MouseDown(point, button) { log "button {button} at {floor(point.x)} {floor(point.y)}" }
    on draw { draw box(vec2(20, 10), vec2(40, 20), colour: vec3(1, 0, 0)) }
}
agent Pilot {
    has Controls
    tree { log "ready"; idle }
    tree { wait until arrows.x > 0; log "steers"; idle }
    tree { wait until pointer.x > 30; log "points"; idle }
}
"""
RED, BLUE = (255, 0, 0), (0, 0, 255)


class Screen:
    def __init__(self, display):
        self.display = display
        self.environment = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        self.environment |= {"SDL_FRAMEBUFFER_ACCELERATION": "0", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        # SDL and X11 keep some memory until the process ends.
        self.environment |= {"ASAN_OPTIONS": "detect_leaks=0"}

    def do(self, *words):
        command = ["xdotool", *words]
        return subprocess.check_output(command, env=os.environ | self.environment, text=True, timeout=60).strip()

    def play(self, etho, *options):
        """The window fills the screen."""
        process = etho.start(GAME, "--size", "400", *options, command="play", environment=self.environment)
        etho.read_until(process.stdout, "ready")
        self.window = self.do("search", "--sync", "--name", "main.etho")
        self.do("windowfocus", "--sync", self.window)
        return process

    def paused_tick(self, other_than=None):
        def shown():
            tick = self.do("getwindowname", self.window).partition("paused after tick ")[2]
            return tick if tick != str(other_than) else ""

        return int(eventually(shown))

    def shows(self, colour):
        return eventually(lambda: ImageGrab.grab(xdisplay=self.display).getpixel((200, 100))[:3] == colour)


def eventually(look):
    deadline = time.monotonic() + 30
    while not (seen := look()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return seen


@pytest.fixture(scope="module")
def screen():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "400x200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield Screen(f":{server.stdout.readline().strip()}")
        server.terminate()


def test_keys_and_the_mouse_reach_the_program_and_its_recording(etho, screen):
    process = screen.play(etho, "--journal", "a.rec", "--hash")
    assert screen.shows(RED)
    screen.do("keydown", "Right")
    lines = etho.read_until(process.stdout, "steers")
    screen.do("keyup", "Right", "key", "q", "mousemove", "355", "55", "click", "3")
    lines += etho.read_until(process.stdout, "points")
    screen.do("key", "space")
    lines += etho.read_until(process.stdout, "up space")
    screen.do("key", "Escape")
    lines += process.stdout.read().splitlines()
    assert process.wait() == 0
    heard = [line.split(" world ")[1] for line in lines if " world " in line]
    assert heard == ["down right", "up right", "down q", "up q", "button 3 at 35 5", "down space", "up space"]
    assert etho("replay", "a.rec", "--hash").stdout.splitlines()[1:] == lines


def test_pause_step_and_rewind(etho, screen):
    process = screen.play(etho, "--journal", "a.rec", "--save", "a.snap")
    screen.do("key", "F5")
    paused = screen.paused_tick()
    screen.do("key", "F6")
    assert screen.paused_tick(other_than=paused) == paused + 1
    screen.do("key", "F7")
    earlier = screen.paused_tick(other_than=paused + 1)
    assert earlier == max(0, paused + 1 - 30)
    screen.do("key", "Escape")
    assert process.wait() == 0
    assert f"tick      {earlier}\n" in etho("inspect", "a.snap").stdout


def test_a_save_shows_even_while_paused(etho, screen):
    screen.play(etho)
    screen.do("key", "F5")
    screen.paused_tick()
    etho.write("main.etho", GAME.replace("vec3(1, 0, 0)", "vec3(0, 0, 1)"))
    assert screen.shows(BLUE)


def played(etho, screen, name):
    """The samples that reach the sound device."""
    source = f'use sound\nworld {{ on tick {{ if tick == 1 {{ send Sound("{name}") to host }} }} }}'
    environment = screen.environment | {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "out.raw"}
    process = etho.start(source, "--size", "40", command="play", environment=environment)
    etho.read_until(process.stdout, "Sound")
    device = etho.folder / "out.raw"
    enough = device.stat().st_size + 40_000
    assert eventually(lambda: device.stat().st_size > enough)
    return array.array("f", device.read_bytes()[:enough])


def test_a_sound_without_a_file_is_made(etho, screen):
    samples = played(etho, screen, "shot")
    assert -0.3 < min(samples) < -0.1
    assert 0.1 < max(samples) < 0.3


def test_a_sound_from_a_file(etho, screen):
    (etho.folder / "sounds").mkdir()
    with wave.open(str(etho.folder / "sounds" / "shot.wav"), "wb") as file:
        file.setparams((2, 2, 44100, 0, "NONE", ""))
        file.writeframes(array.array("h", [16384] * 2000).tobytes())
    assert [sample for sample in played(etho, screen, "shot") if sample] == pytest.approx([0.5] * 1000, abs=0.001)


def test_without_a_display(etho, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)
    environment = {"SDL_VIDEODRIVER": "x11", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "ASAN_OPTIONS": "detect_leaks=0"}
    result = etho("play", etho.write("main.etho", GAME), environment=environment)
    assert result.returncode == 1
    assert "cannot open a window" in result.stderr
