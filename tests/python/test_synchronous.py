"""Attractors under synchronous update."""

import asyncbool


def test_attractors_come_with_their_cycles():
    network = asyncbool.parse("north, !south\nsouth, !north")
    result = network.synchronous_attractors()
    assert result.cycle_lengths.to_numpy().tolist() == [[1, 2], [2, 1]]
    assert result.attractors["cycle"].tolist() == [("01",), ("10",), ("00", "11")]
    assert result.attractors["basin"].tolist() == [1, 1, 2]
    assert network.synchronous_attractors(limit=1).attractors_left_out == 2
    assert network.synchronous_attractors("11").attractors["probability"].tolist() == [1]
