"""Python's garbage collector holds up every request of a process while it works, so its turns are kept short."""

import gc
import time
from typing import Any

from django.core.signals import request_finished

LONGEST_TURN_SECONDS = 0.025


class ShortTurns:
    """A full collection walks every object that is not frozen, and trees, models and templates add many as they load.

    So after a long turn, what survives is frozen. That waits for the request's end, since garbage that is frozen stays
    if it has a cycle. All else that is frozen is freed as usual.
    """

    def __init__(self) -> None:
        self._began, self._was_long = 0.0, False

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(3000, 5, 5)
        gc.callbacks.append(self._time)
        request_finished.connect(self._freeze_if_due, weak=False)

    def _time(self, phase: str, details: dict[str, int]) -> None:
        if phase == "start":
            self._began = time.thread_time()
        elif details["generation"] == 2:
            self._was_long = time.thread_time() - self._began > LONGEST_TURN_SECONDS

    def _freeze_if_due(self, **signal: Any) -> None:
        if self._was_long:
            # If this one is short, the last was long only for the objects of a large request.
            gc.collect()
        if self._was_long:
            gc.freeze()
            self._was_long = False
