"""Where the tests and benchmarks find other people's files. As a script, it prints MODELS."""

import os
import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS: Path = runpy.run_path(str(ROOT / "scripts" / "published.py"))["MODELS"]
# Other programs' results and other people's data, which most checkouts lack (doc/development.md).
REFERENCE = ROOT.parent / "shared"
if not os.environ.get("ASYNCBOOL_MODELS") and not MODELS.is_dir() and REFERENCE.is_dir():
    MODELS = REFERENCE / "models"

if __name__ == "__main__":
    print(MODELS)
