"""Progress bars, and the way back from C for Ctrl-C."""

import sys
import time
from typing import Any

from . import limits
from .lazy import tqdm

QUIET_SECONDS = 0.5


def _is_watched() -> bool:
    """Whether errors go to a notebook or a terminal. A script may import ipykernel too."""
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel.")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Monitor:
    """Follows one job. A short one shows nothing, and never imports tqdm."""

    def __init__(self) -> None:
        self.exception: BaseException | None = None
        self._progress = limits.current().progress
        self._shown_from = time.monotonic() + QUIET_SECONDS
        self._bar: Any = None
        self._stage = ""

    def report(self, stage: str, fraction: float | None) -> None:
        if callable(self._progress):
            self._progress(stage, fraction)
        elif time.monotonic() >= self._shown_from and (
            _is_watched() if self._progress is None else self._progress
        ):
            self._draw(stage, fraction)

    def _draw(self, stage: str, fraction: float | None) -> None:
        if self._bar is None or stage != self._stage:
            self.close()
            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            self._stage = stage
            self._bar = tqdm.tqdm(
                desc=stage,
                total=None if fraction is None else 1,
                initial=fraction or 0,
                bar_format="{desc}: {elapsed}" if fraction is None else layout,
                leave=False,
                miniters=0,
            )
        self._bar.update(min(fraction or 0, 1) - self._bar.n)

    def keep(self, _kind: object, exception: BaseException, _traceback: object) -> None:
        """Holds what a callback raised, Ctrl-C included, until C has returned."""
        self.exception = exception

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
