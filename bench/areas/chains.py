"""Weights, sensitivities, stationary activity and exact time courses, against a plain analysis."""

from harness import ASYNCBOOL, PROGRAMS, ROOT, Bench, Ratio, agree


def table_4(bench: Bench) -> None:
    table = bench.table("Table 4", "analyze, ms", "Table 4, ms", "in analyses")
    if table is None:
        return
    times = bench.time(PROGRAMS / "chain-work", "table", ROOT / "examples/apoptosis.bnet").json()
    table.add(1e3 * times["analyze"], 1e3 * times["table"], Ratio(times["table"], times["analyze"]))


def solves(bench: Bench) -> None:
    table = bench.table(
        "Weights and sensitivities",
        *["model", "analyze", "one solve", "new weights", "sensitivities", "over one solve"],
    )
    if table is None:
        return
    for model in bench.published(18, 22):
        times = bench.time(PROGRAMS / "chain-work", "solves", model.path).json()
        seconds = [times[key] for key in ("analyze", "solve", "reweigh", "sensitivities")]
        table.add(model.name, *seconds, Ratio(times["sensitivities"], times["solve"]))
    table.close()


def commands(bench: Bench, title: str, command: str, *options: str) -> None:
    table = bench.table(title, "model", "variables", "1 thread", "2 threads", "error bound")
    if table is None:
        return
    for model in bench.published(18, 22):
        words = [ASYNCBOOL, command, model.path, *options, "--json"]
        one, two = (bench.time(*words, "--threads", threads) for threads in (1, 2))
        agree(model.name, one.output, two.output)
        table.add(model.name, model.variables, one, two, float(one.json()["error_bound"]))


def run(bench: Bench) -> None:
    table_4(bench)
    solves(bench)
    commands(bench, "Stationary activity", "activity")
    commands(bench, "Exact time courses", "course", "--engine=explicit", "--until=10")
