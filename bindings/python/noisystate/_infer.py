"""Recovering the on/off state behind each value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import pd
from _asyncbool_core.native import FilePath, Out, call, get

from ._input import Data, Layout, Structure, is_annotated, read_annotated, read_data
from ._result import Result


def _structure(source: Any) -> Structure:
    return source if isinstance(source, Structure) else Structure(source)


def infer(
    structure: FilePath | Structure | Any = None,
    data: FilePath | pd.DataFrame | Data | Any = None,
    *,
    layer: str | None = None,
    labels: Mapping[str, str] | None = None,
    method: Literal["rules", "entropy", "threshold"] = "rules",
    steady: bool = False,
    levels: Literal["auto", "centred", "shared", "per-gene"] | tuple[float, float, float] = "auto",
    thresholds: Mapping[str, float] | None = None,
    steps: int | None = None,
    stop: Literal["peak", "fixed", "tau"] | None = None,
    eta: float | None = None,
    tau: float | None = None,
) -> Result:
    """Infer whether each gene is on or off in each sample.

    Args:
        structure: The wiring diagram, as anything that `Structure` takes. Without it, as in
            `infer(data)`, only the states are called.
        data: A table with genes in its columns or rows, and any series and times beside them; or
            an AnnData, dense or sparse.
        layer: The AnnData's layer that has the values, if not `X`.
        labels: The columns of its `obs` to use, such as `{"time": "age", "series": "mouse"}`. By
            default, those whose names a table's labels have.
        method: "rules" learns states and rules together; "entropy" is the descent of Karlebach
            (2013); "threshold" ignores the wiring.
        steady: Whether each sample is a steady state, rather than a point of a time series.
        levels: Where off and on lie: a model, or the two means and the noise's deviation.
        thresholds: For single genes, the value above which each is on, in place of any model.
        steps: The most sweeps of rule learning, or steps of the descent.
        stop, eta, tau: The descent's stopping rule, its step size, and the threshold of "tau".
    """
    options = call("ns_options_new")
    if not isinstance(levels, str):
        if len(levels) != 3:
            raise ArgumentError("levels must be a model's name, or (low, high, noise)")
        get("ns_options_set_fixed_levels", options, *levels)
    for gene, threshold in (thresholds or {}).items():
        call("ns_options_set_threshold", options, gene, threshold)
    given = {
        "method": method,
        "steady": steady,
        "steps": steps,
        "stop": stop,
        "eta": eta,
        "tau": tau,
    }
    for name, value in (given | {"levels": levels if isinstance(levels, str) else None}).items():
        if value is not None:
            get(f"ns_options_set_{name}", options, value)
    if data is None:
        structure, data = None, structure
    wiring = None if structure is None else _structure(structure)
    if is_annotated(data):
        values = read_annotated(data, wiring, layer, labels)
    elif layer is None and labels is None:
        values = read_data(data, wiring)
    else:
        raise ArgumentError("layer and labels need an AnnData")
    return Result(call("ns_infer", wiring, values, options), data)


def entropy(
    structure: FilePath | Structure | Any,
    data: FilePath | pd.DataFrame | Data,
    *,
    steady: bool = False,
) -> tuple[float, pd.DataFrame]:
    """The objective of the entropy method in nats, and its derivative by each value.

    The values are taken as log-odds, and a missing one as 0.
    """
    wiring = _structure(structure)
    values = read_data(data, wiring)
    layout = Layout(values, data)
    total, gradient = call("ns_entropy", wiring, values, steady, Out(1), Out(*layout.shape))
    return float(total[0]), layout.frame(gradient)
