"""Has a peer read each model file, and saves beside it the rules that the peer found, or its error.

Usage: peer_rules.py PEER FILE... Each file gets a process of its own, since a peer may crash.
"""

import importlib
import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

SECONDS_PER_FILE = 20


def aeon_rules(aeon: Any, path: Path) -> dict[str, str]:
    network = aeon.BooleanNetwork.from_file(str(path))
    aeon.AsynchronousGraph(network)  # checks each regulation against its rule
    if path.suffix == ".sbml":  # AEON would call the variables by their display names
        network = aeon.BooleanNetwork.from_sbml(re.sub(' qual:name="[^"]*"', "", path.read_text()))
    functions = {name: network.get_update_function(name) for name in network.variable_names()}
    return {name: name if rule is None else str(rule) for name, rule in functions.items()}


def mpbn_rules(mpbn: Any, path: Path) -> dict[str, str]:
    network = mpbn.MPBooleanNetwork(str(path), auto_dnf=False)
    return {name: str(rule) for name, rule in network.items()}


def maboss_rules(maboss: Any, path: Path) -> dict[str, str]:
    if path.suffix == ".sbml":
        return dict(maboss.loadSBML(str(path), cmaboss=True).get_logical_rules())
    # pyMaBoSS would have MaBoSS's command check what it parsed; the module has the same engine.
    simulation = maboss.load(str(path), str(path.with_suffix(".cfg")), command="true")
    engine = simulation.get_cmaboss()
    engine.MaBoSSSim(network_str=str(simulation.network), config_str=simulation.str_cfg())
    return {name: node.logExp for name, node in simulation.network.items()}


PEERS = {"biodivine_aeon": aeon_rules, "mpbn": mpbn_rules, "maboss": maboss_rules}


def main() -> None:
    peer = sys.argv[1]
    module = importlib.import_module(peer)
    for path in map(Path, sys.argv[2:]):
        report = Path(f"{path}.{peer}")
        if (child := os.fork()) == 0:
            signal.alarm(SECONDS_PER_FILE)
            try:
                rules = PEERS[peer](module, path)
                report.write_text("".join(f"{name}, {rule}\n" for name, rule in rules.items()))
            except BaseException as error:  # a panic in Rust is no Exception
                report.write_text(f"# {type(error).__name__}: {error}")
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != 0:
            report.write_text("# time-out" if status == -signal.SIGALRM else f"# crash {status}")


main()
