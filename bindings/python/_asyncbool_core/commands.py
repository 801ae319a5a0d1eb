"""What pip installs as the two commands. Each hands its process over to the compiled program."""

import os
import signal
import sys
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), f"{name}-command"), [name, *sys.argv[1:]])


def asyncbool() -> NoReturn:
    _become("asyncbool")


def noisystate() -> NoReturn:
    _become("noisystate")
