import doctest
from pathlib import Path


def test_the_examples_of_the_guide():
    page = Path(__file__).resolve().parents[2] / "docs" / "python.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
