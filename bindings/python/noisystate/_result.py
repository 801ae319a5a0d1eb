"""What an inference found, and its plot."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from _asyncbool_core.display import BLUE, Shown, plain, whole
from _asyncbool_core.errors import ArgumentError
from _asyncbool_core.lazy import mpl, pd, plt
from _asyncbool_core.native import Array, FilePath, Pointer, call, each, get, part, view, words

from ._input import Layout

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Output = Literal["states", "probabilities", "genes", "bnet", "edges"]


class Result(Shown):
    """The inferred states. Tables have the layout of the data, with its labels as an index.

    Attributes:
        method, levels: The method and the measurement model that were used.
        measurement: "continuous", "dropout", "counts" or "normalised counts".
        relation: Whether the samples are "consecutive", "steady" or were found "unrelated".
        shares_evidence: Whether the states draw on similar samples, and not on rules alone.
        heavy_tails: Whether the noise was modelled by Student's t, rather than as Gaussian.
        log_scale: Whether the model was fitted to the logarithms of the values.
        uses_structure: False if rule learning dropped a structure that predicts nothing.
        steps, converged: The sweeps or steps taken, and whether the stopping rule ended them.
        entropies: The entropy at the start and after each step; None for the other methods.
    """

    # What a result that version 0.1 pickled has in their place.
    measurement: str = "continuous"
    relation: str = "consecutive"
    shares_evidence = False

    def __init__(self, result: Pointer, source: Any) -> None:
        self._pointer = result
        self._texts: dict[str, str] = {}
        self._layout = Layout(part("ns_result_data", result), source)
        self._states: Array = view("ns_result_states", result, shape=self._layout.shape)
        self._probabilities: Array = view(
            "ns_result_probabilities", result, shape=self._layout.shape
        )
        self.method: str = get("ns_result_method", result)
        self.levels: str = get("ns_levels_name", get("ns_result_levels", result))
        self.measurement = get("ns_measurement_name", get("ns_result_measurement", result))
        self.relation = get("ns_relation_name", get("ns_result_relation", result))
        self.shares_evidence = bool(get("ns_result_shares_evidence", result))
        self.heavy_tails = bool(get("ns_result_heavy_tails", result))
        self.log_scale = bool(get("ns_result_log_scale", result))
        self.uses_structure = bool(get("ns_result_uses_structure", result))
        self.steps: int = get("ns_result_steps", result)
        self.converged = bool(get("ns_result_converged", result))
        self.entropies: Array | None = view("ns_result_entropies", result, shape=self.steps + 1)

    @cached_property
    def states(self) -> pd.DataFrame:
        """0 or 1 for each value. They are signed, so that differences do not wrap around."""
        return self._layout.frame(self._states.view(np.int8))

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """The probabilities of being on. Only those of rule learning are calibrated."""
        return self._layout.frame(self._probabilities)

    @cached_property
    def data(self) -> pd.DataFrame:
        """The values as they were read."""
        return self._layout.frame(self._layout.values)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Whether each gene could be called, its levels and noise, and its rule with its fit."""
        result, names = self._pointer, self._layout.genes
        kinds = [get("ns_call_name", word) for word in words("ns_call")]
        columns = {"call": [kinds[k] for k in view("ns_result_calls", result, shape=len(names))]}
        for figure in words("ns_gene_figure"):
            columns[figure] = view("ns_result_gene_figures", result, figure, shape=len(names))
        columns["rule"] = each("ns_result_rule", result, count=len(names))
        return pd.DataFrame(columns, pd.Index(names, name="gene"))

    @cached_property
    def regulators(self) -> dict[str, list[str]]:
        """Each gene's regulators."""
        names, regulators = self._layout.genes, {}
        for g, gene in enumerate(names):
            size = get("ns_result_regulator_count", self._pointer, g)
            numbers = view("ns_result_regulators", self._pointer, g, shape=size) if size else []
            regulators[gene] = [names[k] for k in numbers]
        return regulators

    @cached_property
    def tables(self) -> dict[str, Array]:
        """Each learned table: the probability that the rule gives 1, with regulator j as bit j."""
        tables = {
            gene: view("ns_result_table", self._pointer, g, shape=2 ** len(regulators))
            for g, (gene, regulators) in enumerate(self.regulators.items())
        }
        return {gene: table for gene, table in tables.items() if table is not None}

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Each edge's given and learned sign, its probability, and the data's support for it."""
        if self._pointer is None:
            raise ArgumentError("this result was pickled without edges; infer it again")
        size, names = get("ns_result_edge_count", self._pointer), np.array(self._layout.genes)
        columns = {}
        for end in "regulator", "target":
            numbers = view(f"ns_result_edge_{end}s", self._pointer, shape=size) if size else []
            columns[end] = names[numbers]
        for figure in words("ns_edge_figure"):
            columns[figure] = view("ns_result_edge_figures", self._pointer, figure, shape=size)
        return pd.DataFrame(columns)

    def add_layers(self, data: Any, prefix: str = "noisystate_") -> None:
        """Write the layers `states` and `probabilities` into an AnnData, and `genes` into `var`."""
        samples, genes = self._layout.samples(), self._layout.genes
        if not data.obs_names.equals(samples) or len(data.var_names) != len(genes):
            raise ArgumentError("the AnnData does not have the cells and genes of this result")
        if (data.var_names != genes)[~data.var_names.duplicated()].any():
            raise ArgumentError("the AnnData does not have this result's genes in their order")
        data.layers[prefix + "states"] = self._states.astype(np.int8)
        data.layers[prefix + "probabilities"] = self._probabilities.astype(np.float32)
        for name, column in self.genes.dropna(axis="columns", how="all").items():
            data.var[f"{prefix}{name}"] = column.to_numpy()

    def to_text(self, output: Output = "states") -> str:
        """A table as the command writes it, or the learned network for `asyncbool.parse`."""
        if self._pointer is not None:
            return str(call("ns_result_text", self._pointer, output))
        if output not in self._texts:
            raise ArgumentError(f"the result has no {output!r}; it has {', '.join(self._texts)}")
        return self._texts[output]

    def save(self, path: FilePath, output: Output = "states") -> None:
        """Write what `to_text` gives."""
        if self._pointer is not None:
            call("ns_result_save", self._pointer, output, path)
        else:
            Path(path).write_bytes(self.to_text(output).encode("utf-8", "surrogateescape"))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds all that C would be asked for."""
        if self._pointer is None:
            return self.__dict__
        asked = {name: getattr(self, name) for name in ("genes", "regulators", "tables", "edges")}
        outputs = [w for w in words("ns_output") if w not in ("bnet", "edges") or self.tables]
        texts = {word: call("ns_result_text", self._pointer, word) for word in outputs}
        return self.__dict__ | asked | {"_pointer": None, "_texts": texts}

    def plot(self, genes: Sequence[str] | None = None, samples: slice = slice(200)) -> Figure:
        """Draw the noisy values beside the states: by default, of the first 40 genes."""
        names = self._layout.genes
        chosen = names[:40] if genes is None else [genes] if isinstance(genes, str) else list(genes)
        if unknown := [gene for gene in chosen if gene not in names]:
            raise ArgumentError(f"there is no gene {unknown[0]!r}")
        columns = [names.index(gene) for gene in chosen]
        low, high = (self.genes[end].to_numpy(float)[columns] for end in ("low", "high"))
        values = self._layout.values[samples, columns]
        with np.errstate(all="ignore"):
            if self.log_scale:
                values, low, high = np.log(values), np.log(low), np.log(high)
            scaled = (values - low) / (high - low)

        figure = plt.figure(figsize=(11, 1.9 + 0.22 * len(chosen)), layout="constrained")
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        palette = mpl.colors.LinearSegmentedColormap.from_list("", ["#F4F4F4", BLUE])
        first, stop, step = samples.indices(len(self._states))
        style = {
            "cmap": palette.with_extremes(bad="#E69F00"),
            "extent": (first - step / 2, stop - step / 2, len(chosen) - 0.5, -0.5),
            **{"vmin": 0, "vmax": 1, "aspect": "auto", "interpolation": "nearest"},
        }
        left.imshow(np.where(np.isnan(values), np.nan, np.nan_to_num(scaled, nan=0.5)).T, **style)
        image = right.imshow(self._states[samples, columns].T, **style)
        left.set_yticks(range(len(chosen)), plain(chosen, 24))
        left.set(
            xlabel="sample", title="measured" + ", orange if missing" * int(np.isnan(values).any())
        )
        right.set(xlabel="sample", title="inferred")
        figure.colorbar(image, ax=right).set_ticks([0, 1], labels=["off", "on"])
        return figure

    def _figures(self) -> dict[str, object]:
        return {
            "samples": self._layout.shape[0],
            "series": self._layout.series_count,
            "genes": self._layout.shape[1],
            "method": self.method,
            "levels": self.levels,
            "steps": self.steps,
            "converged": self.converged,
        }

    def _preview(self) -> tuple[pd.DataFrame, int]:
        return whole(self.genes.dropna(axis="columns", how="all"))
