"""The noisystate package: every form of input gives what the files give."""

import io
import pickle

import anndata
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from models import EXPRESSION, ROOT, WIRING

import asyncbool
import noisystate

GENES = ["Signal", "Relay", "FateA", "FateB", "MarkerA", "MarkerB"]


@pytest.fixture(scope="module")
def result():
    return noisystate.infer(WIRING, EXPRESSION)


@pytest.fixture
def table():
    return pd.read_csv(EXPRESSION)


def test_states_have_the_layout_of_the_file(result, table):
    written = pd.read_csv(io.StringIO(result.to_text()), index_col=["series", "time"])
    pd.testing.assert_frame_equal(result.states, written, check_dtype=False)
    expected = table.set_index(["series", "time"])
    pd.testing.assert_frame_equal(result.data, expected, check_dtype=False)
    assert ((result.probabilities > 0.5) == result.states).all(axis=None)


def test_the_rules_are_learned(result):
    truth = asyncbool.load(ROOT / "examples" / "noisy" / "truth.bnet")
    learned = asyncbool.parse(result.to_text("bnet"))
    assert learned.attractors().to_frame().pattern.sort_values().tolist() == sorted(
        truth.attractors().table()["pattern"]
    )
    assert result.genes.rule["FateB"] == "!FateA"
    assert set(result.genes.call) == {"called"}
    assert result.regulators["FateB"] == ["FateA"]
    assert result.tables["FateB"].round().tolist() == [1, 0]


def test_every_form_of_structure_gives_the_same(result):
    edges = pd.read_csv(WIRING, sep="\t")
    pairs = list(edges.itertuples(index=False))
    for structure in edges, edges[["target", "regulator"]], pairs, nx.DiGraph(pairs):
        assert noisystate.Structure(structure).edge_count == len(pairs)
        assert noisystate.infer(structure, EXPRESSION).states.equals(result.states)
    network = asyncbool.Network({"a": "!b", "b": "a & b"})
    assert noisystate.Structure(network).edge_count == 3


def test_every_form_of_data_gives_the_same(result, table):
    indexed = table.set_index(["series", "time"])
    data = noisystate.Data(table[GENES], GENES, series=table.series, times=table.time)
    for form in table, indexed, table.convert_dtypes(), table.astype(object), data:
        states = noisystate.infer(WIRING, form).states
        pd.testing.assert_frame_equal(states, result.states, check_index_type=False)
    shuffled = indexed.sample(frac=1, random_state=1)
    assert noisystate.infer(WIRING, shuffled).states.index.equals(shuffled.index)


def test_genes_may_be_in_rows(table):
    frame = table[GENES].rename(index="sample {}".format)
    across, down = (noisystate.infer(WIRING, x, method="threshold") for x in (frame, frame.T))
    assert across.states.index.equals(frame.index)
    assert down.states.equals(across.states.T)
    sliced = table[GENES][10:]
    assert noisystate.infer(WIRING, sliced, method="threshold").states.index.equals(sliced.index)


def test_options_reach_the_library(table):
    cut = noisystate.infer(WIRING, table, method="threshold", levels=(200, 800, 50))
    assert cut.levels == "fixed"
    assert (cut.states == (cut.data > 500))[cut.data.notna() & (cut.data != 500)].all(axis=None)
    descent = noisystate.infer(WIRING, table, method="entropy", stop="fixed", steps=3, eta=0.5)
    assert (descent.method, len(descent.entropies), descent.tables) == ("entropy", 4, {})


def test_a_gene_takes_its_own_threshold(table):
    result = noisystate.infer(WIRING, table, thresholds={"Relay": 3000})
    assert (result.states.Relay == (result.data.Relay > 3000))[result.data.Relay.notna()].all()
    assert (result.measurement, result.relation) == ("continuous", "consecutive")
    with pytest.raises(noisystate.ArgumentError, match="did you mean Relay"):
        noisystate.infer(WIRING, table, thresholds={"Relai": 1})


def test_the_gradient_is_that_of_the_entropy():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(9, 2)), columns=["a", "b"])
    frame["time"] = frame.index
    edges = [("a", "b"), ("b", "a")]
    value, gradient = noisystate.entropy(edges, frame)
    frame.loc[4, "a"] += 1e-4
    slope = (noisystate.entropy(edges, frame)[0] - value) / 1e-4
    assert gradient.a[4] == pytest.approx(slope, rel=1e-2)


@pytest.mark.parametrize("method", ["rules", "threshold"])
def test_a_result_pickles_whole(method, tmp_path):
    result = noisystate.infer(WIRING, EXPRESSION, method=method)
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(result))))
    assert copy.states.equals(result.states)
    assert repr(copy) == repr(result)
    result.save(tmp_path / "a.csv", "genes")
    copy.save(tmp_path / "b.csv", "genes")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()


@pytest.fixture
def cells(table):
    values = table[GENES].where(table[GENES] > 200, 0)
    obs = table[["series", "time"]].assign(n_counts=values.sum(axis=1), kind="stem")
    var = pd.DataFrame(index=GENES)
    return anndata.AnnData(values.to_numpy(float), obs.rename(index="cell{}".format), var)


@pytest.mark.parametrize("form", [np.array, scipy.sparse.csr_matrix, scipy.sparse.csc_array])
def test_an_anndata_gives_its_tables_result(cells, form):
    expected = noisystate.infer(WIRING, cells.to_df().join(cells.obs[["series", "time"]]))
    cells.layers["counts"] = form(cells.X.astype(np.float32))
    cells.X = form(cells.X)
    for options in {}, {"layer": "counts"}:
        result = noisystate.infer(WIRING, cells, **options)
        assert result.states.index.equals(cells.obs_names)
        assert np.array_equal(result.probabilities, expected.probabilities)
    cells.obs.columns = ["mouse", "age", "time", "series"]
    named = noisystate.infer(WIRING, cells, labels={"series": "mouse", "time": "age"})
    assert np.array_equal(named.probabilities, expected.probabilities)


def test_results_go_back_into_an_anndata(cells, tmp_path):
    result = noisystate.infer(cells)
    result.add_layers(cells)
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    assert np.array_equal(noisystate.infer(saved).states, result.states)
    assert np.array_equal(saved.layers["noisystate_states"], result.states)
    assert np.allclose(saved.layers["noisystate_probabilities"], result.probabilities)
    assert saved.var["noisystate_call"].tolist() == result.genes.call.tolist()
    for other in cells[::-1].copy(), cells[:, ::-1].copy():
        with pytest.raises(noisystate.ArgumentError, match="does not have"):
            result.add_layers(other)
    with pytest.raises(noisystate.UnsupportedError, match="read_h5ad"):
        noisystate.infer(WIRING, tmp_path / "cells.h5ad")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": "raw"}, "no layer 'raw'"),
        ({"labels": {"time": "age"}}, "no column 'age'"),
        ({"labels": {"age": "time"}}, "unknown label 'age'"),
    ],
)
def test_what_an_anndata_lacks_is_named(cells, options, message):
    with pytest.raises(noisystate.ArgumentError, match=message):
        noisystate.infer(WIRING, cells, **options)


def test_a_long_frame_and_an_adjacency_frame(result, table):
    long = table.melt(["series", "time"], var_name="gene")
    assert noisystate.infer(WIRING, long).states.equals(result.states)
    graph = nx.DiGraph(pd.read_csv(WIRING, sep="\t").itertuples(index=False))
    with pytest.warns(noisystate.ModelWarning, match="rows were taken for the regulators"):
        assert noisystate.Structure(nx.to_pandas_adjacency(graph)).edge_count == len(graph.edges)


@pytest.mark.parametrize("kind", [int, float, bool])
def test_an_adjacency_frame_may_be_rectangular(kind):
    matrix = pd.DataFrame([[1, 0, 1], [0, 1, 0]], ["TF", "a"], ["a", "b", "c"]).astype(kind)
    for frame in matrix, matrix.reset_index(names="regulator"):
        with pytest.warns(noisystate.ModelWarning, match="so that TF regulates a"):
            assert noisystate.Structure(frame).edge_count == 3
    with pytest.raises(noisystate.ArgumentError, match="two targets"):
        noisystate.Structure(matrix[["a"]])


def test_edges_between_numbered_genes_are_no_matrix():
    edges = pd.DataFrame({"regulator": [7, 9], "target": [9, 7]}, ["e1", "e2"])
    for frame in edges, edges.assign(regulator=["a", "b"], sign=[1, -1]):
        assert noisystate.Structure(frame).edge_count == 2


def test_signs_reach_the_library_and_edges_come_back():
    truth = asyncbool.load(ROOT / "examples" / "noisy" / "truth.bnet")
    signed = [(a, b, int(sign + "1")) for a, b, sign in truth.to_networkx().edges(data="sign")]
    for structure in truth, signed:
        result = pickle.loads(pickle.dumps(noisystate.infer(structure, EXPRESSION)))
        for column in "given_sign", "sign":
            found = result.edges[["regulator", "target", column]].itertuples(index=False)
            assert set(found) == set(signed)
        written = pd.read_csv(io.StringIO(result.to_text("edges")))
        pd.testing.assert_frame_equal(written, result.edges, check_dtype=False, atol=1e-6)
    assert noisystate.infer(WIRING, EXPRESSION, method="threshold").edges.empty
