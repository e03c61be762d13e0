"""Bounds on the work that a configuration can cause. Whoever opens a PR writes the configuration."""

import time

from mergeops.apps.hcl.syntax import LimitError
from mergeops.core.errors import InputError

MAX_REFERENCE_DEPTH = 96
MAX_MODULE_DEPTH = 16
MAX_INSTANCES = 2_000
MAX_RESOURCES = 20_000
MAX_STEPS = 1_000_000
MAX_SECONDS = 30
STEPS_BETWEEN_LOOKS = 32

# A value's size is its characters plus MEMBER_SIZE for each member, however many of them are shared.
MAX_SIZE = 4_000_000
MEMBER_SIZE = 32
SIZE_PER_STEP = 128


class BudgetError(InputError):
    """The root as a whole is too much to evaluate."""


class OutOfTimeError(BudgetError):
    """A faster machine might have finished."""


def check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise LimitError(f"a value grows beyond {MAX_SIZE // 1_000_000} MB")


class Budget:
    """Steps give the same verdict on every machine. Processor time is a backstop for unusually slow steps."""

    def __init__(self) -> None:
        self.depth = 0
        self._steps = self._next_look = 0
        self._deadline = time.thread_time() + MAX_SECONDS

    def spend(self, size: int = 0) -> None:
        self._steps += 1 + size // SIZE_PER_STEP
        if self._steps > MAX_STEPS:
            raise BudgetError(f"it takes more than {MAX_STEPS:,} steps")
        # Reading the clock costs more than a step does.
        if self._steps >= self._next_look:
            if time.thread_time() > self._deadline:
                raise OutOfTimeError(f"it takes more than {MAX_SECONDS} seconds")
            self._next_look = self._steps + STEPS_BETWEEN_LOOKS
