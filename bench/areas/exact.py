"""Exact probabilities and times against Storm and BoolForge, and components against AEON.py."""

from pathlib import Path

from harness import ASYNCBOOL, ROOT, WORK, Bench, Model, Ratio, Run, agree

PEERS = ROOT / "bench" / "programs" / "exact_peers.py"
SECONDS = 40
# What Python takes to start, load a peer and compile its kernels.
START_SECONDS = 4
# A spread of sizes, of attractor counts and of component sizes. --models picks any others.
SPREAD = ("015", "035", "091", "089", "237", "026", "074", "153", "055", "003", "022", "279")


def chosen(bench: Bench) -> list[Model]:
    models = [m for m in bench.published(16, 24) if bench.model_filter or m.name in SPREAD]
    return sorted(models, key=lambda model: model.variables)


def with_input_rules(bench: Bench, model: Model) -> Path:
    path = WORK / "models" / f"{model.name}.bnet"
    path.parent.mkdir(exist_ok=True)
    bench.once(ASYNCBOOL, "convert", model.path, path)
    return path


def peer(bench: Bench, name: str, path: Path, seconds: float = SECONDS) -> Run:
    python = bench.python("stormpy", "boolforge", "numba", "biodivine-aeon")
    return bench.once(python, PEERS, name, path, timeout=min(seconds, SECONDS)).self_timed()


def probabilities(bench: Bench) -> None:
    table = bench.table(
        "Exact probabilities and times, 1 thread",
        *["model", "variables", "Storm", "BoolForge", "analyze", "ratio"],
        *["peer's MiB", "our MiB", "memory ratio"],
    )
    if table is None:
        return
    for model in chosen(bench):
        path = with_input_rules(bench, model)
        command = [ASYNCBOOL, "analyze", path, "--engine=explicit", "--json", "--threads=1"]
        ours, peak = bench.time(*command), bench.once(*command).peak
        storm = peer(bench, "storm", path)
        # Only the faster peer counts, so BoolForge is stopped once it has lost.
        forge = peer(bench, "boolforge", path, storm.seconds + START_SECONDS)
        result = ours.json()
        found = sorted(attractor["probability"] for attractor in result["attractors"])
        if storm.finished:
            agree(f"{model.name} Storm", found, storm.json()["probabilities"], 1e-5)
            agree(f"{model.name} steps", result["expected_steps"], storm.json()["steps"], 1e-5)
        if forge.finished:  # it works in single precision
            agree(f"{model.name} BoolForge", found, forge.json()["probabilities"], 1e-3)
        best = min(storm, forge, key=lambda run: run.seconds)
        lost = storm.finished and not forge.finished and not forge.out_of_memory
        times = storm, "slower" if lost else forge, ours, Ratio(best.seconds, ours.seconds)
        if best.finished:
            memory = best.peak >> 20, peak >> 20, Ratio(best.peak, peak)
            table.add(model.name, model.variables, *times, *memory)
        else:
            table.add(model.name, model.variables, *times, "-", peak >> 20, "-")
    table.close()


def components(bench: Bench) -> None:
    table = bench.table(
        "All components, 1 thread", "model", "variables", "AEON.py", "components", "ratio"
    )
    if table is None:
        return
    for model in chosen(bench):
        path = with_input_rules(bench, model)
        ours = bench.time(ASYNCBOOL, "components", path, "--json", "--threads=1")
        theirs = peer(bench, "aeon", path)
        for key in ("components", "largest_component") if theirs.finished else ():
            agree(f"{model.name} {key}", ours.json()[key], theirs.json()[key])
        table.add(model.name, model.variables, theirs, ours, Ratio(theirs.seconds, ours.seconds))
    table.close()


def run(bench: Bench) -> None:
    probabilities(bench)
    components(bench)
