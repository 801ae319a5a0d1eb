"""What users stored with an earlier release still opens, whole.

`stored/VERSION.pickle` is `pickle.dumps(objects())` under that release. Never write one anew.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import asyncbool
import noisystate


def objects() -> dict[str, Any]:
    network = asyncbool.Network({"i": "i", "a": "!b", "b": "!a", "c": "a & !c | i"})
    dag = network.dag()
    chain = dag.chain({"a": 2}, "components")
    on = [0, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 0]
    values = [[4 * on[t] + t % 3 / 10, 4 * on[t - 1] - t % 4 / 10] for t in range(len(on))]
    return {
        "network": network.fix(i=0),
        "analysis": network.analyze(phenotypes={"on": "c"}, group_by="i"),
        "attractors": network.attractors({"i": 0}),
        "course": network.course([0, 1], {"on": "a & !c"}),
        "response": network.response("i=1"),
        "screen": network.screen({"on": "c"}, weights={"a": 2}),
        "interventions": network.interventions("c"),
        "sweep": network.sweep(["a=2"]),
        "decision": dag.decision("1011", "1101"),
        "operational": network.operational("1***"),
        "map": dag.operational_map(),
        "chain": chain,
        "inference": noisystate.infer([("p", "q")], pd.DataFrame(values, columns=["p", "q"])),
    }


def by_pattern(attractors: Any, *columns: str) -> pd.DataFrame:
    return attractors.to_frame().set_index("pattern").sort_index()[list(columns)]


READINGS: dict[str, Callable[[Any], list[Any]]] = {
    "network": lambda x: [x.rules, x.fixed],
    "analysis": lambda x: [
        *(by_pattern(x, "states", "weak_basin", "probability"), x.groups, x.phenotypes),
        *(x.expected_steps, x.attractor_count, x.exact, x.partial, x.attractors[-1].active),
        x.attractors.levels().sum().tolist(),
    ],
    "attractors": lambda x: [by_pattern(x, "states"), x.count, x.locate("0010").states],
    "course": lambda x: [x.to_frame(), x.method],
    "response": lambda x: [x.to_frame(), x.states.tolist(), x.chain, x.steps],
    "screen": lambda x: [x.to_frame()[["probability", "state"]].sort_index()],
    "interventions": lambda x: [x.to_frame(), x.proved, x.partial],
    "sweep": lambda x: [repr(x)],
    "decision": lambda x: [x.count, x.level, x.points[0].loops, x.points[0].operational.pattern],
    "operational": lambda x: [x.interactions, x.loops, x.sufficient_sets],
    "map": lambda x: [x.interactions, x.at_work().tolist()],
    "chain": lambda x: [x.mean_time().value],
    "inference": lambda x: [x.states],
}


@pytest.mark.filterwarnings("ignore::asyncbool.ModelWarning")
@pytest.mark.parametrize("version", ["0.1.0"])
def test_pickles_of_a_release_hold_what_is_computed_today(version: str) -> None:
    stored = pickle.loads((Path(__file__).parent / "stored" / f"{version}.pickle").read_bytes())
    fresh = objects()
    assert stored["analysis"].phenotypes.probability["on"] == pytest.approx(5 / 8)
    for name, kept in stored.items():
        assert type(kept).__name__ in kept._repr_html_()
        for old, new in zip(READINGS[name](kept), READINGS[name](fresh[name]), strict=True):
            if isinstance(old, pd.DataFrame):
                pd.testing.assert_frame_equal(old, new, check_dtype=False, atol=1e-6, obj=name)
            else:
                assert old == (pytest.approx(new) if isinstance(new, float) else new), name
