"""Ownership, pickles, warnings, progress, Ctrl-C, the GIL and the time to import."""

import gc
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from models import DEATH, EXPRESSION, OSCILLATION, SURVIVAL, WIRING, random_network

import asyncbool
import noisystate
from _asyncbool_core import native, progress


def long_job():
    """It would take minutes."""
    network = random_network(60, 1)
    return network.course([1e5], engine="sampling", tolerance=1e-3, effort=1e6)


def test_every_name_that_the_packages_use_is_in_the_headers():
    folders = [Path(package.__file__).parent for package in (asyncbool, noisystate)]
    sources = "".join(path.read_text() for folder in folders for path in folder.glob("*.py"))
    names = set(re.findall(r'"((?:ab|ns)_\w+)"', sources))
    assert len(names) > 150
    for name in names - set(re.findall(r'words\("(\w+)"', sources)):
        assert native.symbol(name)


def test_importing_and_analysing_load_no_slow_package():
    code = (
        "import sys, asyncbool, noisystate;"
        "asyncbool.Network({'a': '!a'}).analyze().attractors[0];"
        "print(*{'pandas', 'scipy', 'networkx', 'matplotlib', 'tqdm'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def test_views_and_parts_keep_their_owners_alive(network):
    chain = network.chain()
    matrix, graph = chain.matrix(), chain.dag.graph
    states = noisystate.infer(WIRING, EXPRESSION).states
    before = matrix.copy(), states.copy()
    chain.close()
    network.close()
    gc.collect()
    for _ in range(3):  # which would use freed memory again
        random_network(12, 1).chain().matrix()
    assert (matrix != before[0]).nnz == 0
    assert states.equals(before[1])
    assert graph.network.variables[0] == "TNF"
    for array in matrix.data, matrix.indices, states.to_numpy():
        while isinstance(array, np.ndarray):
            array = array.base
        assert isinstance(array, memoryview)


def test_results_give_their_memory_back_at_once():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    network = random_network(17, 1)
    gc.disable()
    try:
        sizes = []
        for _ in range(30):
            assert network.dag().graph.matrix().nnz > 2**19
            sizes.append(resident())
    finally:
        gc.enable()
    assert sizes[-1] - sizes[4] < 40e6


def everything(network):
    dag = network.dag()
    chain = dag.chain({"C3a": 2}, "components")
    return [
        network.fix(IAP=0),
        network.analyze(phenotypes="C3a", group_by="TNF"),
        network.analyze(engine="sampling").attractors,
        network.attractors({"TNF": 0}),
        network.course([0, 1], "C3a & !IAP"),
        network.graph([("0" * 12, 2)]),
        network.response("TNF=0"),
        network.sweep(["C3a=2"]),
        network.analyze_inputs(),
        network.diagram(),
        network.screen({"dying": "C3a"}, weights={"IAP": 2}),
        network.interventions("C3a"),
        dag,
        dag.switch("C3a=1", hold=True).dag,
        dag.switch("TNF=0"),
        dag.operational(OSCILLATION),
        dag.operational_map(),
        dag.decision(SURVIVAL, DEATH),
        chain,
        chain.absorb(),
        chain.fundamental(),
        noisystate.Structure(WIRING),
        noisystate.Data([[1, 2]], ["a", "b"], series=["s"]),
    ]


def test_everything_pickles_and_shows(network):
    for original in everything(network):
        copy = pickle.loads(pickle.dumps(original))
        assert repr(copy) == repr(original)
        assert type(original).__name__ in copy._repr_html_()


def test_a_pickle_needs_none_of_the_files(network, tmp_path):
    network.save(tmp_path / "m.bnet")
    (tmp_path / "w.txt").write_text("C3a = 4\n")
    chain = asyncbool.load(tmp_path / "m.bnet").chain(tmp_path / "w.txt")
    kept = pickle.dumps(chain)
    for path in tmp_path.iterdir():
        path.unlink()
    assert pickle.loads(kept).mean_time() == chain.mean_time()


def test_warnings_blame_the_callers_line(network):
    with pytest.warns(asyncbool.ModelWarning, match="fixed") as caught:
        network.fix(TNF=1).to_text("bnet")
    assert caught[0].filename == __file__


def test_limits_raise_and_end_with_their_block(network):
    with asyncbool.settings(memory_limit=1000), pytest.raises(MemoryError):
        network.analyze(engine="explicit")
    with asyncbool.settings(time_limit=0.05), pytest.raises(TimeoutError):
        long_job()
    asyncbool.configure(memory_limit=1000)
    try:
        with ThreadPoolExecutor() as pool, pytest.raises(asyncbool.OutOfMemoryError):
            pool.submit(network.graph).result()
    finally:
        asyncbool.configure(memory_limit=0)
    assert network.analyze().exact


def test_ctrl_c_stops_a_call_that_lets_other_threads_run(network):
    """Python is kept from switching threads, so the other can send the signal only while C runs."""
    reports, interval = threading.Semaphore(0), sys.getswitchinterval()

    def interrupt():
        for _ in range(4):
            reports.acquire()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    sys.setswitchinterval(1000)
    try:
        with (
            asyncbool.settings(progress=lambda *_: reports.release(), time_limit=30),
            pytest.raises(KeyboardInterrupt),
        ):
            long_job()
    finally:
        sys.setswitchinterval(interval)
    assert network.analyze().exact


def test_an_exception_from_the_progress_function_stops_the_call():
    with asyncbool.settings(progress=lambda *_: 1 / 0), pytest.raises(ZeroDivisionError):
        long_job()


@pytest.mark.parametrize("shown", [True, False, None])
def test_the_bar_shows_when_asked(network, shown, capsys, monkeypatch):
    """A call's first poll is always reported."""
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with asyncbool.settings(progress=shown):
        network.analyze()
    assert ("00:00" in capsys.readouterr().err) == bool(shown)


def test_closing_during_another_threads_call_is_safe():
    network = random_network(20, 1)
    expected = network.analyze().components
    inside, closed = threading.Event(), threading.Event()

    def wait_for_closing(*_):
        inside.set()
        assert closed.wait(60)

    def analyze():
        with asyncbool.settings(progress=wait_for_closing):
            return network.analyze()

    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(analyze)
        assert inside.wait(60)
        network.close()
        gc.collect()
        closed.set()
        assert call.result().components == expected
    with pytest.raises(asyncbool.ArgumentError, match="closed"):
        network.analyze()


@pytest.mark.parametrize("name", ["asyncbool", "noisystate"])
def test_the_commands_are_installed_with_the_packages(name):
    command = [Path(sys.executable).with_name(name), "--no-such-option"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.split(":")[0]) == (2, name)


def test_suitesparse_is_loaded_only_for_a_job_that_needs_it():
    code = """import asyncbool
def loaded(): return "libumfpack" in open("/proc/self/maps").read()
network = asyncbool.Network({"a": "b", "b": "a"})
network.analyze()
print(loaded(), network.fundamental().exact, loaded())"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False True True\n"
