"""Measurements that run in this process, through the installed package."""

import time
from collections.abc import Callable

from make_crowd import etho_program, make_crowd

ROOT, DRIFT = make_crowd(seed=1, width=4, depth=3)
SOURCE = etho_program(ROOT, DRIFT)


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The processor time of one call, on average."""
    start = time.process_time()
    for _ in range(repeats):
        action()
    return (time.process_time() - start) / repeats
