"""The example programs, built through pkg-config and through the CMake packages."""

import json
import shutil

import pytest
from installation import ROOT, run

EXAMPLES = ROOT / "examples"
NOISY = [EXAMPLES / "noisy" / "wiring.tsv", EXAMPLES / "noisy" / "expression.csv"]
STRICT = "-pedantic -Wall -Wextra -Werror"

pytestmark = pytest.mark.parametrize("linking", ["shared", "static"])


def linking_of(program, name):
    return "shared" if f"[lib{name}.so" in run("readelf", "--dynamic", program) else "static"


def test_c_with_make(linking, tmp_path):
    shutil.copytree(EXAMPLES / "c", tmp_path, dirs_exist_ok=True)
    run("make", "-B", f"LINKING={linking}", f"CFLAGS=-std=c99 {STRICT}", cwd=tmp_path)
    assert linking_of(tmp_path / "analyze", "asyncbool") == linking
    assert linking_of(tmp_path / "infer", "noisystate") == linking
    assert run(tmp_path / "analyze", EXAMPLES / "apoptosis.bnet").splitlines()[:3] == [
        "1*0****0*110 0.500000",
        "000001010001 0.423178",
        "000001000110 0.076822",
    ]
    assert "Relay, Signal" in run(tmp_path / "infer", *NOISY).splitlines()


def test_cpp_with_cmake_and_both_libraries(linking, tmp_path):
    options = [f"-DSTATIC={linking == 'static'}", f"-DCMAKE_CXX_FLAGS={STRICT}"]
    run("cmake", "-S", EXAMPLES / "cpp", "-B", tmp_path, "-DCMAKE_CXX_STANDARD=11", *options)
    run("cmake", "--build", tmp_path)
    assert linking_of(tmp_path / "fates", "asyncbool") == linking
    assert linking_of(tmp_path / "fates", "noisystate") == linking
    found = dict(line.split() for line in run(tmp_path / "fates", *NOISY).splitlines())
    truth = json.loads(run("asyncbool", "analyze", EXAMPLES / "noisy" / "truth.bnet", "--json"))
    expected = {each["pattern"]: each["probability"] for each in truth["attractors"]}
    assert {pattern: float(p) for pattern, p in found.items()} == pytest.approx(expected, abs=1e-5)
