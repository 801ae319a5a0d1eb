"""The libraries and headers, as a linker and a compiler see them."""

import re

import pytest
from installation import PREFIX, PREFIXES, ROOT, run

pytestmark = pytest.mark.parametrize("name", PREFIXES)

# What would end the host, write to its streams, or change a state of its process.
FORBIDDEN = re.compile(
    r"""(__)?(_?exit|_Exit|quick_exit|abort|assert\w*|raise|v?(err|warn)x?|error
        |stdin|stdout|stderr|v?printf|puts|putchar|perror|getchar|(isoc\d+_)?v?scanf
        |s?rand(om)?|\wrand48|setlocale|strtok|signal|sigaction|setenv|putenv|chdir|umask
        |atexit|fork|system|gmp[zqf]_\w+)(_chk)?""",
    re.VERBOSE,
)


def symbols(file, *options):
    """Each symbol's kind by its name."""
    lines = run("nm", "--portability", *options, PREFIX / "lib" / file).splitlines()
    return dict(line.split()[:2] for line in lines if " " in line and not line.endswith(":"))


def test_exports_are_the_declared_functions_and_have_versions(name):
    text = "".join(path.read_text() for path in (PREFIX / "include" / name).iterdir())
    declared = re.findall(r"^[A-Z]+_API [^(]*?(\w+)\(", text, re.MULTILINE)
    exported = symbols(f"lib{name}.so", "--dynamic", "--defined-only")
    unversioned = {
        re.sub(rf"@@{name.upper()}_[\d.]+$", "@", symbol): kind
        for symbol, kind in exported.items()
        if kind != "A"  # the versions themselves
    }
    assert unversioned == {f"{function}@": "T" for function in declared}
    assert all(function.startswith(f"{PREFIXES[name]}_") for function in declared)


def test_each_function_that_can_fail_is_in_a_scenario(name):
    """Only a function with a context can allocate or poll, and then it returns a status."""
    text = "".join(path.read_text() for path in (PREFIX / "include" / name).iterdir())
    fallible = re.findall(r"\w+_status\s+(\w+)\(\s*\w+_context \*", text)
    # These only prepare the scenarios, or run undisturbed.
    sources = set((ROOT / "tests" / "trust").glob("*.c"))
    sources -= {ROOT / "tests" / "trust" / file for file in ("given.c", "unloading.c")}
    scenarios = "".join(path.read_text() for path in sources)
    disturbed = re.findall(r"(?<!MUST\(ctx, )\b(\w+)\(", scenarios)
    assert len(fallible) > 10
    assert set(fallible) - set(disturbed) == set()


def test_imports_leave_the_host_alone(name):
    imported = {symbol.split("@")[0] for symbol in symbols(f"lib{name}.so", "-D", "-u")}
    assert "free" in imported
    assert list(filter(FORBIDDEN.fullmatch, imported)) == []


def test_archive_defines_only_its_own_prefix(name):
    """So both fit in one program. A function of lib/base gets its prefix in base/symbols.h."""
    defined = symbols(f"lib{name}.a", "--extern-only", "--defined-only")
    assert f"{PREFIXES[name]}_version" in defined
    assert [symbol for symbol in defined if not symbol.startswith(f"{PREFIXES[name]}_")] == []


def test_there_is_no_global_state(name):
    table = run("objdump", "--syms", PREFIX / "lib" / f"lib{name}.a")
    assert " O .rodata" in table
    assert re.findall(r" \.t?(?:bss|data)(?!\.rel\.ro)\S*\t\w+ +([^.\s].*)", table) == []


def test_pkg_config_needs_only_what_the_development_package_brings(name):
    required = run("pkg-config", "--print-requires", "--print-requires-private", name).split()
    control = (ROOT / "debian" / "control").read_text()
    package = control.split(f"Package: lib{name}-dev")[1].split("Description:")[0]
    debian = ["zlib1g" if each == "zlib" else f"lib{each.removeprefix('lib')}" for each in required]
    assert [each for each in debian if each not in package] == []


def test_versions_agree(name, tmp_path):
    version = run("pkg-config", "--modversion", name).strip()
    prefix = PREFIXES[name]
    macros = ", ".join(f"{prefix.upper()}_VERSION_{part}" for part in ("MAJOR", "MINOR", "PATCH"))
    program = f"""#include <{name}/{name}.h>
        #include <stdio.h>
        int main(void) {{ printf("%d.%d.%d %s", {macros}, {prefix}_version()); }}"""
    flags = run("pkg-config", "--cflags", "--libs", name).split()
    run("cc", "-x", "c", "-", "-o", tmp_path / "version", *flags, input=program)
    assert run(tmp_path / "version") == f"{version} {version}"
    soname = f"[lib{name}.so.{version.split('.')[0]}]"
    assert f"soname: {soname}" in run("readelf", "--dynamic", PREFIX / "lib" / f"lib{name}.so")
    assert (ROOT / "debian" / "changelog").read_text().startswith(f"asyncbool ({version})")
    assert f"\n  version: {version}\n" in (ROOT / "conda" / "recipe.yaml").read_text()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++", "c++11")])
def test_each_header_compiles_alone(name, compiler, language, standard):
    headers = sorted((PREFIX / "include" / name).iterdir())
    strict = ["-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    run(compiler, f"-std={standard}", *strict, f"-I{PREFIX}/include", "-x", language, *headers)


def test_umbrella_includes_each_header_and_each_has_c_linkage(name):
    umbrella = PREFIX / "include" / name / f"{name}.h"
    for header in set(umbrella.parent.iterdir()) - {umbrella}:
        assert f"#include <{name}/{header.name}>" in umbrella.read_text()
        assert 'extern "C" {' in header.read_text()
