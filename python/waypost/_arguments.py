"""Checking keywords."""

import enum
import numbers
from typing import TypeVar

from . import _core
from ._core import InputError

MAX_SECONDS = 1e9
MAX_THREADS = 4096
_Choice = TypeVar("_Choice", bound=enum.Enum)


def number(name: str, value: float, most: float, least: float = 0) -> float:
    if not isinstance(value, int | float | numbers.Real) or not least <= value <= most:
        raise InputError(f"{name}: {value!r} is not a number from {least} to {most:.0f}")
    return float(value)


def whole(name: str, value: float, most: int, least: int = 0) -> int:
    """Accepts 1e6 for a million."""
    is_number = isinstance(value, int | float | numbers.Real)
    if not is_number or not least <= value <= most or value != int(value):
        raise InputError(f"{name}: {value!r} is not a whole number from {least} to {most}")
    return int(value)


def choice(name: str, value: str, choices: type[_Choice]) -> _Choice:
    try:
        return choices[str(value).lower().replace("-", "_")]
    except KeyError:
        known = ", ".join(each.name.replace("_", "-") for each in choices)
        raise InputError(f"{name}: {value!r} is not one of {known}") from None


def limits(
    time_limit: float | None, iterations: int | None, seed: int, device: str, threads: int
) -> _core.Limits:
    """The time limit counts from this call."""
    return _core.Limits(
        None if time_limit is None else number("time_limit", time_limit, MAX_SECONDS),
        None if iterations is None else whole("iterations", iterations, 10**18),
        whole("seed", seed, 2**64 - 1),
        str(device),
        whole("threads", threads, MAX_THREADS),
    )
