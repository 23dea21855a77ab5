"""Pickling the user's code for a worker."""

from __future__ import annotations

import io
import random
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

import cloudpickle
import numpy as np


def global_generators() -> list[object]:
    """What is behind `from random import random`. Each trial seeds the worker's own, so these must not be copied."""
    draws: list[Any] = [random.random, np.random.random]
    return [draw.__self__ for draw in draws]


def global_generator(index: int) -> object:
    return global_generators()[index]


def reference_to_generator(value: object) -> tuple[Any, ...] | None:
    if isinstance(value, random.Random | np.random.RandomState) and value in global_generators():
        return global_generator, (global_generators().index(value),)
    return None


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        return reference_to_generator(value) or super().reducer_override(value)


def pickled(value: object, own_modules: Iterable[str]) -> bytes:
    """The user's modules travel whole: a cluster lacks them, and a kept worker may have an older version."""
    packed = io.BytesIO()
    with ExitStack() as registrations:
        for name in set(own_modules) & sys.modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            registrations.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        Packer(packed).dump(value)
    return packed.getvalue()
