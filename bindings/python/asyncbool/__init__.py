"""The long-run behaviour of asynchronous Boolean networks, exactly and with error bounds.

>>> result = asyncbool.load("model.bnet").analyze()
>>> result.attractors[0].pattern, result.attractors[0].probability

Every question starts from a `Network`.
"""

from _asyncbool_core import native as _native
from _asyncbool_core.errors import (
    ArgumentError,
    Error,
    FileError,
    ModelWarning,
    NumericError,
    OutOfMemoryError,
    ParseError,
    TimeLimitError,
    TooLargeError,
    UnsupportedError,
)
from _asyncbool_core.limits import configure, settings

from ._analysis import Analysis, Course
from ._attractors import Attractor, AttractorSet, AttractorTable
from ._batch import Batch
from ._builder import Builder, Expression
from ._chain import Absorption, Bounded, Chain, Fundamental, Response, Switch
from ._export import Diagram
from ._graph import Dag, Graph
from ._network import Network, load, parse
from ._operational import Decision, DecisionPoint, Operational, OperationalMap, reveal
from ._paths import Trajectory
from ._reprogramming import Reprogramming
from ._result import Result, Table
from ._screen import Doses, Interventions, Screen, Synergy
from ._succession import Succession

__version__: str = _native.get("ab_version")

__all__ = [
    "Absorption",
    "Analysis",
    "ArgumentError",
    "Attractor",
    "AttractorSet",
    "AttractorTable",
    "Batch",
    "Bounded",
    "Builder",
    "Chain",
    "Course",
    "Dag",
    "Decision",
    "DecisionPoint",
    "Diagram",
    "Doses",
    "Error",
    "Expression",
    "FileError",
    "Fundamental",
    "Graph",
    "Interventions",
    "ModelWarning",
    "Network",
    "NumericError",
    "Operational",
    "OperationalMap",
    "OutOfMemoryError",
    "ParseError",
    "Reprogramming",
    "Response",
    "Result",
    "Screen",
    "Succession",
    "Switch",
    "Synergy",
    "Table",
    "TimeLimitError",
    "TooLargeError",
    "Trajectory",
    "UnsupportedError",
    "configure",
    "load",
    "parse",
    "reveal",
    "settings",
]
