"""What people call a result's variables and patterns."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from _asyncbool_core.lazy import pd
from _asyncbool_core.native import Array, Out, Pointer, call, each, get, part, read_bytes

NAMING_COLUMNS = ("variable", "source", "target", "at_work", "drop_outs")


class Naming:
    """The names and levels of a network, which is read only when they are wanted."""

    def __init__(self, result: Pointer = None, network: Pointer = None) -> None:
        self._result, self._network, self._snapshot = result, network, b""

    @classmethod
    def plain(cls, variables: Sequence[str]) -> Naming:
        """For a result that was stored without its network: every variable is Boolean."""
        from ._builder import Builder

        builder = Builder()
        for name in variables:
            builder.add_variable(name)
        return cls(network=builder.finish()._pointer)

    @property
    def network(self) -> Pointer:
        if self._result is not None:
            return part("ab_result_network", self._result)
        if self._network is None:
            self._network = call(
                "ab_network_parse", self._snapshot, len(self._snapshot), "snapshot"
            )
        return self._network

    def __getstate__(self) -> dict[str, Any]:
        snapshot = self._snapshot or read_bytes(call("ab_network_write", self.network, "snapshot"))
        return {"_result": None, "_network": None, "_snapshot": snapshot}

    def _each(self, name: str) -> list[Any]:
        return each(name, self.network, count=get("ab_network_variable_count", self.network))

    def variables(self) -> dict[str, str]:
        """Each variable's label, such as "p53>=2", by its name."""
        columns = map(
            self._each, ("ab_network_variable_name", "ab_network_label", "ab_network_threshold")
        )
        return {
            name: f"{label}>={k}" if k else label for name, label, k in zip(*columns, strict=True)
        }

    def for_people(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With labels in place of the variables that head its columns or name its rows."""
        labels = self.variables()
        if labels.keys() <= set(frame.columns):
            return frame.rename(columns=labels)
        species = self.species()
        labels = dict(zip(species["name"], species.index, strict=True)) | labels

        def label(cell: Any) -> Any:
            return tuple(map(label, cell)) if isinstance(cell, tuple) else labels.get(cell, cell)

        return frame.assign(**{c: frame[c].map(label) for c in NAMING_COLUMNS if c in frame})

    def _output_flags(self) -> Array:
        count = get("ab_network_variable_count", self.network)
        return np.asarray(call("ab_network_outputs", self.network, Out(count)), bool)

    def outputs(self) -> list[str]:
        return list(itertools.compress(self.variables(), self._output_flags()))

    def species(self) -> pd.DataFrame:
        """By label: the `name`, `first` variable, `max_level`, `role`, and position `x`, `y`."""
        labels, outputs = self._each("ab_network_label"), self._output_flags()
        inputs = np.array(self._each("ab_network_is_input"), bool)
        columns = {
            "name": self._each("ab_network_species_name"),
            "first": np.arange(len(labels)),
            "max_level": self._each("ab_network_max_level"),
            "role": np.where(inputs, "input", np.where(outputs, "output", "other")),
            "x": self._each("ab_network_position_x"),
            "y": self._each("ab_network_position_y"),
        }
        return pd.DataFrame(columns, labels)[np.array(self._each("ab_network_threshold")) <= 1]

    def levels(self, values: Array) -> pd.DataFrame:
        """From a column for each variable, one for each species, with their sum."""
        species = self.species()
        sums = np.add.reduceat(values, species["first"].to_numpy(), axis=1)
        return pd.DataFrame(sums, columns=species.index)

    def labels(self, patterns: Iterable[str]) -> list[str]:
        """A short name for each, such as "Apoptosis (TNF=1)"."""
        from ._result import Result

        texts = list(map(str, patterns))
        table = Result(call("ab_ask_labels", self.network, texts, len(texts))).tables["labels"]
        return list(table["label"])


class Named:
    """Something that has `variables`, and knows what people call them."""

    variables: tuple[str, ...]
    _naming: Naming | None = None

    def _called(self) -> Naming:
        return self._naming or Naming.plain(self.variables)


def digit_values(patterns: Array | Sequence[str], width: int) -> Array:
    """A row for each pattern: 0, 1, or NaN for any other digit."""
    digits = np.ascontiguousarray(patterns, f"U{width}").view(np.uint32).reshape(-1, width)
    return np.where(digits == ord("1"), 1, np.where(digits == ord("0"), 0, np.nan))
