"""What these tests share. `.ci/run installed` installs the project under PREFIX, and runs them."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PREFIX = Path(os.environ["PREFIX"])
PREFIXES = {"asyncbool": "ab", "noisystate": "ns"}
ENVIRONMENT = os.environ | {
    "PATH": f"{PREFIX}/bin:{os.environ['PATH']}",
    "PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig",
    "CMAKE_PREFIX_PATH": str(PREFIX),
    "LD_LIBRARY_PATH": f"{PREFIX}/lib",
}


def run(*command, **options):
    """The output of a command that must succeed without a warning."""
    done = subprocess.run(
        list(map(str, command)), env=ENVIRONMENT, capture_output=True, encoding="utf-8", **options
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout
