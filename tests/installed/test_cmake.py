"""The CMake packages, as find_package() sees them."""

import shutil
import subprocess

import pytest
from installation import PREFIX, PREFIXES, run

pytestmark = pytest.mark.parametrize("name", PREFIXES)


def configure(folder, prefix, *lines):
    """Runs CMake on a project of these lines, which can find packages only under `prefix`."""
    head = "cmake_minimum_required(VERSION 3.19)", "project(consumer LANGUAGES NONE)"
    (folder / "CMakeLists.txt").write_text("\n".join([*head, *lines]))
    only = [f"-DCMAKE_FIND_ROOT_PATH={prefix}", "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY"]
    command = ["cmake", "-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
    return subprocess.run(command + only, capture_output=True, encoding="utf-8")


@pytest.fixture
def moved(tmp_path):
    return shutil.copytree(PREFIX, tmp_path / "another place", symlinks=True)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("0.1", True),
        ("{version} EXACT", True),
        ("0.1...{version}", True),
        ("0.1 EXACT", False),
        ("0.1...<{version}", False),
        ("0.1...0.1.9", False),
        ("{version}.1", False),
        ("99", False),
    ],
)
def test_a_version_is_found_only_if_it_fits(name, wanted, found, tmp_path):
    wanted = wanted.format(version=run("pkg-config", "--modversion", name).strip())
    done = configure(tmp_path, PREFIX, f"find_package({name} {wanted} REQUIRED)")
    assert (done.returncode == 0) == found
    assert found or "considered but not accepted" in done.stderr


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_a_moved_installation_serves_with_either_library_alone(name, linking, moved, tmp_path):
    for file in (moved / "lib").glob("*.a" if linking == "shared" else "*.so*"):
        file.unlink()
    (tmp_path / "main.c").write_text(f"""#include <{name}/{name}.h>
        #include <stdio.h>
        int main(void) {{ puts({PREFIXES[name]}_version()); }}""")
    done = configure(
        tmp_path,
        moved,
        "enable_language(C)",
        *[f"find_package({name} REQUIRED)"] * 2,
        "add_executable(main main.c)",
        f"target_link_libraries(main {name}::{name})",
    )
    assert done.returncode == 0, done.stderr
    log = run("cmake", "--build", tmp_path / "build", "--verbose")
    assert f"{moved}/include" in log
    assert f"{moved}/lib/lib{name}.{'so' if linking == 'shared' else 'a'}" in log
    assert run(tmp_path / "build" / "main") == run("pkg-config", "--modversion", name)


def test_a_missing_archive_is_named(name, moved, tmp_path):
    (moved / "lib" / f"lib{name}.a").unlink()
    static = f"set({name}_USE_STATIC_LIBS ON)"
    done = configure(tmp_path, moved, static, f"find_package({name} REQUIRED)")
    assert done.returncode != 0
    assert f"lib{name}.a" in done.stderr
