"""Small random models with levels, followed state by state. It shares nothing with the library."""

import itertools
import random
from dataclasses import dataclass, field

State = tuple[int, ...]
Flip = tuple[int, int]  # a variable, and 1 or -1
WAYS = {1: "up", -1: "down"}


@dataclass
class Model:
    tops: list[int]
    regulators: list[list[tuple[int, int]]]  # each with its threshold; none for an input
    tables: list[dict[tuple[bool, ...], int]]
    fixed: dict[int, int] = field(default_factory=dict)
    classes: list[list[Flip]] = field(default_factory=list)
    weights: dict[int, float] = field(default_factory=dict)

    def states(self) -> list[State]:
        levels = [
            [self.fixed[v]] if v in self.fixed else list(range(top + 1))
            for v, top in enumerate(self.tops)
        ]
        return list(itertools.product(*levels))

    def target(self, state: State, v: int) -> int:
        if v in self.fixed or not self.regulators[v]:
            return state[v]
        return self.tables[v][tuple(state[r] >= level for r, level in self.regulators[v])]

    def flips(self, state: State) -> list[Flip]:
        gaps = [self.target(state, v) - level for v, level in enumerate(state)]
        enabled = [(v, 1 if gap > 0 else -1) for v, gap in enumerate(gaps) if gap != 0]
        for members in self.classes:
            if first := [flip for flip in enabled if flip in members]:
                return first
        return enabled

    def successors(self, state: State) -> dict[State, float]:
        """Each with its rate."""
        return {
            (*state[:v], state[v] + way, *state[v + 1 :]): self.weights.get(v, 1)
            for v, way in self.flips(state)
        }

    def distances(self, starts, allowed=lambda state: True) -> dict[State, int]:
        found = {state: 0 for state in starts if allowed(state)}
        queue = list(found)
        for state in queue:
            for after in self.successors(state):
                if after not in found and allowed(after):
                    found[after] = found[state] + 1
                    queue.append(after)
        return found

    def attractors(self) -> set[frozenset[State]]:
        reach = {state: frozenset(self.distances([state])) for state in self.states()}
        return {states for states in reach.values() if all(reach[s] == states for s in states)}

    def chances(self, goal, allowed=lambda state: True) -> dict[State, float]:
        """Of getting from each state to a goal, by eliminating one state after another."""
        hopeful = [s for s in self.states() if any(map(goal, self.distances([s], allowed)))]
        rows: dict[State, dict[State | bool, float]] = {s: {} for s in hopeful if not goal(s)}
        for state, row in rows.items():
            for after, rate in self.successors(state).items():
                key = after if after in rows else after in hopeful
                row[key] = row.get(key, 0) + rate
        for state, row in rows.items():
            row.pop(state, None)
            total = sum(row.values())
            for other in rows.values():
                if rate := other.pop(state, 0):
                    for key, part in row.items():
                        other[key] = other.get(key, 0) + rate * part / total
        chances = {state: float(state in hopeful) for state in self.states()}
        return chances | {s: row.get(True, 0) / sum(row.values()) for s, row in rows.items()}

    def pattern(self, states) -> str:
        columns = [
            {state[v] > k for state in states}
            for v, top in enumerate(self.tops)
            for k in range(top)
        ]
        return "".join("*" if len(values) > 1 else str(int(*values)) for values in columns)

    def state(self, pattern: str) -> State:
        ends = itertools.accumulate(self.tops)
        return tuple(
            pattern[end - top : end].count("1") for end, top in zip(ends, self.tops, strict=True)
        )

    def _node(self, v: int) -> str:
        if not self.regulators[v]:
            return f'<node id="g{v}" maxvalue="{self.tops[v]}" input="true"/>'
        text = f'<node id="g{v}" maxvalue="{self.tops[v]}">'
        for active, level in self.tables[v].items():
            pairs = zip(self.regulators[v], active, strict=True)
            term = " &amp; ".join(f"{'' if on else '!'}g{r}" for (r, _), on in pairs)
            text += f'<value val="{level}"><exp str="{term}"/></value>' if level else ""
        edges = (
            f'<edge id="g{r}:g{v}" from="g{r}" to="g{v}" minvalue="{level}"/>'
            for r, level in self.regulators[v]
        )
        return f"{text}</node>{''.join(edges)}"

    def ginml(self) -> str:
        order = " ".join(f"g{v}" for v in range(len(self.tops)))
        nodes = "\n".join(map(self._node, range(len(self.tops))))
        return f'<gxl><graph class="regulatory" nodeorder="{order}">{nodes}</graph></gxl>'

    def arguments(self, folder) -> list[str]:
        """Saves the model, and gives what a command needs to read it."""
        path = folder / "random.ginml"
        path.write_text(self.ginml())
        classes = (",".join(f"g{v}/{WAYS[way]}" for v, way in flips) for flips in self.classes)
        return [
            str(path),
            *(f"--fix=g{v}={level}" for v, level in self.fixed.items()),
            *(f"--priority={text}" for text in classes),
            *(f"--weight=g{v}={weight}" for v, weight in self.weights.items()),
        ]


def random_model(draw: random.Random, size: int, top: int = 2, classes: int = 0) -> Model:
    tops = [draw.choice([1, 1, 1, top]) for _ in range(size)]
    regulators = [
        [(r, draw.randint(1, tops[r])) for r in draw.sample(range(size), count)]
        for count in draw.choices([0, 1, 2, 3], [1, 3, 4, 3], k=size)
    ]
    tables = [
        {key: draw.randint(0, top) for key in itertools.product([False, True], repeat=len(sources))}
        for top, sources in zip(tops, regulators, strict=True)
    ]
    model = Model(tops, regulators, tables)
    if draw.random() < 0.3:
        v = draw.randrange(size)
        model.fixed[v] = draw.randint(0, tops[v])
    ranks = {}
    for v in range(size):
        ranks[v, 1] = draw.randint(0, classes)
        ranks[v, -1] = ranks[v, 1] if draw.random() < 0.7 else draw.randint(0, classes)
    members = ([flip for flip in ranks if ranks[flip] == rank] for rank in range(classes))
    model.classes = [flips for flips in members if flips]
    return model
