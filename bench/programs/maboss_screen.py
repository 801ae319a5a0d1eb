"""Usage: maboss_screen.py MODEL.bnd OUTPUT TIME TRAJECTORIES NODE...

Knocks out each node in turn, and runs trajectories from the start in MODEL.cfg on one thread,
keeping only the output's last value. Prints the seconds of the simulations alone, and the output's
probabilities.
"""

import importlib
import json
import re
import sys
import time
from pathlib import Path


def knock_out(network: str, node: str) -> str:
    rule = f"Node {node} {{ logic = 0; rate_up = 0; rate_down = 1; }}"
    changed, count = re.subn(rf"(?i:node) {node}\s*{{[^}}]*}}", rule, network)
    if count != 1:
        sys.exit(f"no node {node}")
    return changed


def main() -> None:
    path, output, until, size, *nodes = sys.argv[1:]
    network, config = Path(path).read_text(), Path(path).with_suffix(".cfg").read_text()
    settings = f"sample_count = {size}; max_time = {until}; time_tick = {until}; thread_count = 1;"
    width = next(w for w in (64, 128, 256, 512, 1024) if network.count("logic =") <= w)
    maboss = importlib.import_module("cmaboss" if width == 64 else f"cmaboss_{width}n")
    seconds, values = 0.0, []
    for node in nodes:
        others = re.sub(rf"(?m)^\[?{node}\]?\.istate[^;]*;", "", config)
        simulation = maboss.MaBoSSSim(
            network_str=knock_out(network, node),
            config_str=f"{others}\n{settings} {node}.istate = 0;",
        )
        simulation.network.set_output([output])
        started = time.perf_counter()
        result = simulation.run(only_last_state=True)
        seconds += time.perf_counter() - started
        table = result.get_last_nodes_probtraj()
        values.append(dict(zip(table[2], table[0][0].tolist(), strict=True)).get(output, 0.0))
    print(json.dumps({"seconds": seconds, "values": values}))


if __name__ == "__main__":
    main()
