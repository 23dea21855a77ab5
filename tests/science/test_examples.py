import re
import sys
from pathlib import Path

import evolve
import gymnasium
import nbclient
import nbformat
import numpy as np
import pytest
import tag_env
from gymnasium.utils.env_checker import check_env

ROOT = Path(__file__).resolve().parents[2]


def test_evolution_finds_the_light_and_plots_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["evolve.py", "--generations", "10", "--size", "30"])
    evolve.main()
    (first_best, first_mean), *_, (best, mean) = np.array(
        re.findall(r"best (.*), mean (.*)", capsys.readouterr().out), float
    )
    assert best > first_best
    assert mean > 1.5 * first_mean
    assert (tmp_path / "fitness.png").read_bytes().startswith(b"\x89PNG")


def test_evolution_takes_the_same_course_on_ray(ray_address):
    assert list(evolve.evolve(3, 12, 1, cluster=ray_address)) == list(evolve.evolve(3, 12, 1))


@pytest.mark.filterwarnings("error")
def test_the_environment_passes_its_check():
    check_env(gymnasium.make("EthoTag-v0").unwrapped)


def test_running_for_the_flag_sometimes_wins_and_sometimes_is_caught():
    environment, endings = tag_env.TagEnv(), set()
    for seed in range(12):
        observation, is_over = environment.reset(seed=seed)[0], False
        while not is_over:
            observation, _, is_over, _, info = environment.step(observation[:2] / np.linalg.norm(observation[:2]))
        endings.add(info["arrived"])
    assert endings == {True, False}


def test_the_notebook_runs_and_shows_pictures(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    folder = ROOT / "examples" / "python"
    notebook = nbformat.read(folder / "tour.ipynb", 4)
    client = nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}})
    client.execute()
    shown = [form for cell in notebook.cells for output in cell.get("outputs", ()) for form in output.get("data", ())]
    assert (shown.count("image/png"), shown.count("image/svg+xml"), shown.count("text/html")) == (3, 3, 2)
