"""Usage: feature.py ROUNDS FEATURE FILE ARGUMENT

As feature.c, through the Python packages.
"""

import importlib
import json
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

asyncbool, noisystate, np = map(importlib.import_module, ("asyncbool", "noisystate", "numpy"))
load = asyncbool.load
LEAST_SECONDS = 0.25
ROWS = 40


def listed(result: Any, table: str) -> Any:
    return result.tables[table]["probability"].sum()


def times(file: str, states: str) -> Any:
    chain = load(file).chain()
    return sum(chain.times(clock=clock).value[: int(states)].sum() for clock in ("steps", "time"))


def infer(structure: str, data: str) -> Any:
    result = noisystate.infer(structure, data)
    _ = result.states
    return result.genes["fit"].sum()


FEATURES: dict[str, Callable[[str, str], Any]] = {
    "load": lambda file, _: len(load(file).variables),
    "analyze": lambda file, _: load(file).analyze().expected_steps,
    "patterns": lambda file, _: np.char.str_len(load(file).analyze().attractors["pattern"]).sum(),
    "frame": lambda file, _: load(file).analyze().to_frame()["weak_basin"].sum(),
    "components": lambda file, _: load(file).analyze(goal="components").components,
    "attractors": lambda file, _: load(file).attractors().table()["states"].sum(),
    "course": lambda file, _: load(file).course(np.arange(21) / 2).values.sum(),
    "sample": lambda file, _: load(file).analyze(engine="sampling").expected_steps,
    "screen": lambda file, phenotype: load(file).screen(phenotype).to_frame()["probability"].sum(),
    "operational": lambda file, at: sum(map(len, load(file).operational(at).loops["variables"])),
    "map": lambda file, _: load(file).dag().operational_map().interactions["components"].sum(),
    "times": times,
    "analysis": lambda file, _: load(file).analyze().error_bound,
    "arrival": lambda file, _: load(file).times(limit=ROWS).error_bound,
    "activity": lambda file, _: load(file).activity(limit=ROWS).error_bound,
    "sensitivity": lambda file, name: load(file).sensitivity(phenotype=name).probability,
    "distribution": lambda file, _: listed(load(file).distribution(10, limit=ROWS), "places"),
    "response": lambda file, name: listed(
        load(file).response_at({name: 0}, [0, 1, 5], limit=ROWS), "attractors"
    ),
    "infer": infer,
}


def main() -> None:
    least, feature, *inputs = sys.argv[1:]
    warnings.simplefilter("ignore")
    asyncbool.configure(threads=1)
    figure = float(FEATURES[feature](*inputs))
    rounds, started = 0, time.process_time()
    while rounds < int(least) or time.process_time() - started < LEAST_SECONDS:
        FEATURES[feature](*inputs)
        rounds += 1
    print(json.dumps({"seconds": (time.process_time() - started) / rounds, "figure": figure}))


if __name__ == "__main__":
    main()
