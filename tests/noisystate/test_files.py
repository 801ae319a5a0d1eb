"""Files as people save them give the clean file's result, or a message with the cause."""

import csv
import gzip
import io

import pytest
from simulation import simulate
from support import noisystate

CASE = simulate(1, genes=5, count=3, length=12)
GENES = ["Cln3", "MBF", "SBF", "Yox1", "T"]
EDGES = [(GENES[r], GENES[g]) for g, sources in enumerate(CASE.regulators) for r in sources]
HEADER = ["series", "time", *GENES]
ROWS = [
    [str(i // 12), str(i % 12), *(f"{2 * s + x / 3:.4f}" for s, x in zip(*pair, strict=True))]
    for i, pair in enumerate(zip(CASE.truth, CASE.values, strict=True))
]
ROWS[5][3] = ""


def join(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def transpose(rows):
    return [list(column) for column in zip(*rows, strict=True)]


TABLE = [HEADER, *ROWS]
DATA, WIRING = join(TABLE), join(EDGES, "\t")
NAMED = [["sample", *GENES]] + [[f"rep{r[0]}_t{r[1]}", *r[2:]] for r in reversed(ROWS)]
LONG = [[*row[:2], gene, value] for row in ROWS for gene, value in zip(GENES, row[2:], strict=True)]


def named(pattern, rows=ROWS):
    """A table with genes in rows, whose samples are named by their series and time."""
    return transpose([["gene", *GENES]] + [[pattern(int(r[0]), int(r[1])), *r[2:]] for r in rows])


def as_geo(table):
    accessions = [f"GSM{900 - i}" for i in range(1, len(table[0]))]
    above = [["!Series_title", "A course"], ["!Sample_title", *table[0][1:]]]
    below = [["!series_matrix_table_begin"], ["ID_REF", *accessions], *table[1:]]
    return join([*above, *below, ["!series_matrix_table_end"]], "\t")


def as_feature_counts(table):
    facts = [["Chr", "Start", "End", "Strand", "Length"]] + [["1", "5", "90", "+", "85"]] * 5
    rows = [[row[0], *more, *row[1:]] for row, more in zip(table, facts, strict=True)]
    return "# Program:featureCounts v2\n" + join(rows, "\t")


def with_pseudotimes(rows):
    """A column for each branch, which is empty for the others' cells."""
    times = [[f"{int(r[1]) / 11:.4f}" if int(r[0]) == k else "" for k in range(3)] for r in rows]
    header = ["", "PseudoTime1", "PseudoTime2", "PseudoTime3", *GENES]
    return join([header] + [[f"E{i}_7", *times[i], *r[2:]] for i, r in enumerate(rows)])


BY_TIME = sorted(ROWS, key=lambda row: int(row[1]))


@pytest.fixture
def files(tmp_path):
    def write(data=DATA, wiring=WIRING, name="wiring.txt"):
        (tmp_path / name).write_bytes(wiring.encode())
        (tmp_path / "data.csv").write_bytes(data.encode())
        return "infer", tmp_path / name, tmp_path / "data.csv"

    return write


DATA_FORMS = {
    "tabs": join(TABLE, "\t"),
    "spaces": join([[cell or "NA" for cell in row] for row in TABLE], "  "),
    "decimal commas": join(TABLE, ";").replace(".", ","),
    "quoted decimal commas": join([[f'"{c}"' for c in row] for row in TABLE]).replace(".", ","),
    "bom and crlf": "\ufeff" + DATA.replace("\n", "\r\n"),
    "cr": DATA.replace("\n", "\r"),
    "title": "Time course; MBF, 2 plates\nExported,,,,,,\n\n" + DATA,
    "separator line": "sep=;\n" + join(TABLE, ";"),
    "comments": "# made today\n" + DATA + "# the end\n",
    "empty rows": DATA.replace("\n1,0,", "\n,,,,,,\n\n1,0,"),
    "empty columns": join([["", *row, "", ""] for row in TABLE]),
    "padded": join(TABLE, " ,\u00a0"),
    "na": DATA.replace(",,", ",#N/A,"),
    "minus signs": DATA.replace("-", "\u2212"),
    "reversed": join([HEADER, *reversed(ROWS)]),
    "by time": join([HEADER, *sorted(ROWS, key=lambda row: row[1])]),
    "other headers": DATA.replace("series,time", "Replicate,Time (min)"),
    "unknown series header": join([["mouse", *HEADER[1:]]] + [["m" + r[0], *r[1:]] for r in ROWS]),
    "labels last": join([row[2:] + row[:2] for row in TABLE]),
    "no times": join([row[:1] + row[2:] for row in TABLE]),
    "units": join(
        [HEADER] + [[r[0], "1 h" if r[1] == "4" else f"{15 * int(r[1])}min", *r[2:]] for r in ROWS]
    ),
    "index": join([["", *HEADER]] + [[str(i), *row] for i, row in enumerate(ROWS)]),
    "r row names": join([HEADER] + [[str(i), *row] for i, row in enumerate(ROWS)], "\t"),
    "sample names": join(NAMED),
    "genes in rows": join(transpose(TABLE)),
    "genes in rows, title": "Time course\n\n" + join(transpose(TABLE), ";").replace(".", ","),
    "genes in rows, sample names": join(transpose(NAMED)),
    "genes in rows, no corner": join(transpose(NAMED), "\t").removeprefix("sample\t"),
    "genes in rows, notes": join([[row[0], "a note", *row[1:]] for row in transpose(NAMED)]),
    "time before replicate": join(named(lambda s, t: f"{t / 2:g}h_rep{s + 1}", BY_TIME)),
    "letters for both": join(named(lambda s, t: f"T{t}_R{s}", BY_TIME)),
    "time amid the name": join(named(lambda s, t: f"wt.rep{s}.{t}min.bam")),
    "donors that look like days": join(named(lambda s, t: f"t{t}_D{s}")),
    "numbered replicates": join(named(lambda s, t: f"WT_{t}h_{s}", BY_TIME)),
    "hours and minutes": join(named(lambda s, t: f"r{s}_{t // 2}h{30 * (t % 2):02}", BY_TIME)),
    "both units": join(named(lambda s, t: f"{t // 2}d{12 * (t % 2)}h rep{s}", BY_TIME)),
    "a clock": join(
        [HEADER] + [[r[0], "{}:{:02}".format(*divmod(7 * int(r[1]), 60)), *r[2:]] for r in ROWS]
    ),
    "p for the point": join(named(lambda s, t: f"{t / 2:g}h_r{s}".replace(".", "p"), BY_TIME)),
    "replicates after a point": join(named(lambda s, t: f"T{t}.{s + 1}", BY_TIME)),
    "replicates after a number": join(named(lambda s, t: f"{t}.{s + 1}", BY_TIME)),
    "replicates after the hour": join(named(lambda s, t: f"{t}h0{s + 1}", BY_TIME)),
    "accessions": join(named(lambda s, t: f"GSM{900 - 3 * t - s}_{t}h_rep{s}", BY_TIME)),
    "a sequencer's numbers": join(named(lambda s, t: f"t{t}-rep{s}_S{3 * t + s}_L001", BY_TIME)),
    "days and weeks": join(
        named(lambda s, t: f"r{s}_" + (f"week{t // 2}" if t % 2 == 0 else f"day{3.5 * t:g}"))
    ),
    "hours and days in a column": join(
        [HEADER]
        + [
            [r[0], f"D{t // 2}" if t % 2 == 0 else f"H{12 * t}", *r[2:]]
            for r in ROWS
            for t in [int(r[1])]
        ]
    ),
    "a bare m beside hours": join(
        named(lambda s, t: f"r{s}_" + {1: "720m", 3: "36h"}.get(t, f"{t / 2:g}d"))
    ),
    "series that are initials": join(named(lambda s, t: f"{'CDH'[s]}_{t}h", BY_TIME)),
    "days from 0": join(named(lambda s, t: f"D{t}_rep{s}", BY_TIME)),
    "circadian times": join(named(lambda s, t: f"CT{4 * t + 2}_rep{s}", BY_TIME)),
    "controls beside times": join(named(lambda s, t: f"t{t}_CT{s + 1}", BY_TIME)),
    "names last": join([row[1:] + row[:1] for row in named(lambda s, t: f"r{s}_t{t}")]),
    "repeated headers": join(named(lambda s, t: f"{t}h")),
    "headers renamed by pandas": join(named(lambda s, t: f"{t}h" + f".{s}" * (s > 0))),
    "numbers renamed by pandas": join(named(lambda s, t: f"{t}" + f".{s}" * (s > 0), BY_TIME)),
    "time starts again": join([row[1:] for row in TABLE]),
    "replicates at each time": join([row[1:] for row in [HEADER, *BY_TIME]]),
    "numpy's header": "# it "
    + " ".join(GENES)
    + "\n"
    + join([[cell or "nan" for cell in row[1:]] for row in ROWS], " "),
    "branches": DATA.replace("series,time", "branch,dpt_pseudotime"),
    "a pseudotime for each branch": with_pseudotimes(ROWS[::-1]),
    "a row for each value": join([["series", "time", "gene", "expression"], *LONG]),
    "a numbered row for each value": join(
        [["Unnamed: 0", "series", "time", "gene", "value"]]
        + [[str(i), *row] for i, row in enumerate(LONG)]
    ),
    "a row for each value, and a dose": join(
        [["series", "time", "gene", "level", "value"], *([*row[:3], "2", row[3]] for row in LONG)]
    ),
    "times among the rows of values": join(
        [["sample", "variable", "value"]]
        + [[f"s{i}", *pair] for i, row in enumerate(ROWS) for pair in zip(HEADER, row, strict=True)]
    ),
    "fractional steps last": join(
        [["series", *GENES, "step"], *([r[0], *r[2:], str(int(r[1]) / 2)] for r in ROWS[::-1])]
    ),
    "a mean and a spread": join([*NAMED, ["Mean", *"12345"], ["SD", *"11111"]]),
    "geo": as_geo(named(lambda s, t: f"wt {t} min, replicate {s}", ROWS[::-1])),
    "feature counts": as_feature_counts(named(lambda s, t: f"{s}_day{t}")),
}


@pytest.mark.parametrize("form", DATA_FORMS)
def test_forms_of_data(files, form):
    clean = noisystate.json(*files())
    assert clean["uses_structure"]
    report = noisystate.json(*files(DATA_FORMS[form]))
    assert (report["samples"], report["series"]) == (36, 3)
    assert report["genes"] == clean["genes"]


@pytest.mark.parametrize("form", DATA_FORMS)
def test_forms_of_data_without_a_wiring(files, form):
    clean = noisystate.json("infer", files()[2], "--method=threshold")
    report = noisystate.json("infer", files(DATA_FORMS[form])[2], "--method=threshold")
    assert (report["samples"], report["series"]) == (36, 3)
    assert report["genes"] == clean["genes"]


def test_without_a_wiring_the_names_must_show_the_genes(files):
    table = ",liver,brain\nFoxa2,5,1\nSox2,1,6\n"
    assert "is Foxa2 a gene, or is liver?" in noisystate.error("infer", files(table)[2])
    for corner, genes in (("gene", ["Foxa2", "Sox2"]), ("sample", ["liver", "brain"])):
        report = noisystate.json("infer", files(corner + table)[2], "--steady")
        assert [gene["gene"] for gene in report["genes"]] == genes


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (join([row[2:] for row in TABLE]), "order was taken for time"),
        (DATA_FORMS["no times"], "order was taken for time"),
        (join(named(lambda s, t: f"GSM{s}{t:02}")), "order was taken for time"),
        (DATA_FORMS["time starts again"], "used to tell 3 series apart"),
        (DATA_FORMS["headers renamed by pandas"], "taken for replicates"),
        (join(named(lambda s, t: f"T{t}.{s + 1}")), '"T0.1", T0 was taken for the time'),
        (DATA_FORMS["accessions"], "was taken for an identifier"),
        (DATA_FORMS["circadian times"], "CT2 was taken for a time"),
        (DATA + "2,11,1,1,1,1,1\n", "same time, such as 36 and 37"),
        (join(named(lambda s, t: f"day{s}_{t}h")), 'two times in "day0_0h", 0h was taken'),
        (join(named(lambda s, t: f"{s}{'x' * (t == 5)}_{t}h")), 'of "0x_5h" has only 1'),
        (DATA_FORMS["branches"] + "2,inf,1,1,1,1,1\n", "without a pseudotime"),
    ],
    ids=lambda text: text[-30:],
)
def test_what_is_assumed_of_time_is_said(files, data, warning):
    assert warning in noisystate.run(*files(data)).stderr
    assert warning not in noisystate.run(*files(data), "--steady").stderr


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (lambda s, t: f"D{12 * s + t + 1}", "D1 may be a time, or number a donor"),
        (lambda s, t: f"H{t + 101}_rep{s}", "H101 may be a time"),
        (lambda s, t: f"CT{t + 1}_{s}", "CT1 may be a time"),
        (lambda s, t: f"{'DHH'[s]}{5 * t + s + 1}", "D1 may be a time"),
        (lambda s, t: f"r{s}_{t + 1}{'wm'[t > 2]}", "may be minutes or months"),
        (lambda s, t: f"{chr(97 + s)}{chr(97 + t)}_{t}h", '"aa_0h" and "ab_1h" differ in more'),
    ],
)
def test_names_that_may_give_no_series_are_refused(files, pattern, message):
    arguments = files(join(named(pattern)))
    assert message in noisystate.error(*arguments)
    assert noisystate.json(*arguments, "--steady")["samples"] == 36
    alone = noisystate.run("infer", arguments[2])
    assert alone.stdout == noisystate.text("infer", arguments[2], "--steady")
    assert message in alone.stderr


def test_tenths_are_no_replicates(files):
    done = noisystate.run(*files(join(named(lambda s, t: f"t{(12 * s + t) / 10:g}"))), "--json")
    assert '"series": 1,' in done.stdout.replace('":1', '": 1')
    assert "replicates" not in done.stderr


def test_replicates_of_different_lengths_follow_one_another(files):
    rows = [HEADER, *ROWS[:8], *ROWS[12:]]
    clean = noisystate.json(*files(join(rows)))
    assert noisystate.json(*files(join([row[1:] for row in rows]))) == clean


def test_gzip(files, tmp_path):
    command, wiring, data = files()
    clean = noisystate.text(command, wiring, data)
    half = len(DATA) // 2  # bgzip joins many members
    packed = gzip.compress(DATA[:half].encode()) + gzip.compress(DATA[half:].encode())
    (tmp_path / "data.csv.gz").write_bytes(packed)
    assert noisystate.text(command, wiring, tmp_path / "data.csv.gz") == clean
    (tmp_path / "data.csv.gz").write_bytes(packed[:-9])
    assert "cut short" in noisystate.error(command, wiring, tmp_path / "data.csv.gz")


def test_an_hdf5_file_is_left_to_python(files, tmp_path):
    (tmp_path / "cells.h5ad").write_bytes(b"\x89HDF\r\n\x1a\n\0")
    assert "in Python" in noisystate.error(*files()[:2], tmp_path / "cells.h5ad")


def test_low_cycles_are_on(files):
    rows = [["time", "A", "B"]] + [
        [str(t), "Undetermined" if t % 2 else f"25.{t}", f"{36 - 12 * (t % 2)}.{t}"]
        for t in range(10)
    ]
    done = noisystate.run(*files(join(rows), "A\tB\n"))
    assert done.stdout.splitlines()[1:] == [f"{t},{1 - t % 2},{t % 2}" for t in range(10)]
    assert "qPCR cycles" in done.stderr


def test_a_column_of_cycles_is_known_by_its_header(files):
    rows = [
        [str(t), gene, f"{24 + 10 * ((t + g) % 2)}.{t}"]
        for t in range(10)
        for g, gene in enumerate("AB")
    ]
    done = noisystate.run(*files(join([["time", "target", "Cq"], *rows]), "A\tB\n"))
    assert done.stdout.splitlines()[1:] == [f"{t},{1 - t % 2},{t % 2}" for t in range(10)]
    assert "qPCR cycles" in done.stderr


@pytest.mark.parametrize("place", [2, 4])
@pytest.mark.parametrize("names", ["Hr", "Min", "run step", "ko", "rep"])
@pytest.mark.parametrize("arrange", [list, transpose])
def test_a_gene_may_have_the_name_of_a_label(files, arrange, names, place):
    header, *rows = named(lambda s, t: f"r{s}_t{t}")
    rows = [["Actb", *rows[0][1:]], ["Cdx2", *rows[2][1:]], *rows]
    rows[place:place] = [[name, *rows[-1][1:]] for name in names.split()]
    report = noisystate.json(*files(join(arrange([header, *rows]))))
    assert [gene["gene"] for gene in report["genes"]] == [row[0] for row in rows]
    assert report["series"] == 3


@pytest.mark.parametrize(("name", "may_be_a_gene"), [("Hr", True), ("HR", True), ("hr", False)])
def test_a_time_with_the_symbol_of_a_gene_is_reported(files, name, may_be_a_gene):
    done = noisystate.run(*files(join([["series", name, *GENES], *ROWS])))
    assert (f'"{name}" was taken for the time' in done.stderr) == may_be_a_gene


def test_an_odd_row_hides_no_genes_above_it(files):
    header, *rows = ([row[0], "a note", *row[1:]] for row in named(lambda s, t: f"r{s}_t{t}"))
    above = [header, ["Actb", *rows[0][1:]]]
    report = noisystate.json(*files(join([*above, ["Cdx2", "a note", *["NA"] * 36], *rows])))
    assert [gene["gene"] for gene in report["genes"]] == ["Actb", "Cdx2", *GENES]
    assert "gene 2 has no name" in noisystate.error(
        *files(join([*above, ["", *rows[0][1:]], *rows]))
    )


def test_a_gene_outside_the_wiring_may_repeat(files):
    rows = [[*row, *["Y_RNA" if row is HEADER else row[2]] * 2] for row in TABLE]
    genes = noisystate.json(*files(join(rows)))["genes"]
    assert [gene["gene"] for gene in genes] == [*GENES, "Y_RNA", "Y_RNA.7"]


def test_unmeasured_genes_are_dropped(files):
    done = noisystate.run(*files(DATA, WIRING + "Yox2\tMBF\nSBF\tAce2\n"))
    assert "Yox2 is not in the data (nor are 1 more), so 2 of 12 edges" in done.stderr
    assert "did you mean Yox1?" in done.stderr
    assert done.stdout == noisystate.text(*files())


@pytest.mark.parametrize("corner", ["gene", "", "Probe set 2"])
def test_one_series_with_or_without_labels(files, corner):
    bare = [row[2:] for row in TABLE[:13]]
    clean = noisystate.json(*files(join(TABLE[:13])))["genes"]
    timed = [[corner, *GENES]] + [row[1:] for row in reversed(ROWS[:12])]
    for table in (bare, transpose(bare), transpose(timed)):
        assert noisystate.json(*files(join(table)))["genes"] == clean


WIRING_FORMS = {
    "commas.csv": join(EDGES),
    "spaces.txt": join(EDGES, " "),
    "header.csv": "My network\n\nSource;Target\n" + join(EDGES, ";"),
    "target-first.csv": "target,regulator\n" + join([edge[::-1] for edge in EDGES]),
    "nodes.tsv": "#node1\tnode2\n" + WIRING,
    "signs.tsv": join([(*edge, "-") for edge in EDGES], "\t"),
    "weights.csv": join([(*edge, "0.5") for edge in EDGES]),
    "signs-between.tsv": join([(a, "-1", b) for a, b in EDGES], "\t"),
    "arrows.txt": join([(a, "-|", b) for a, b in EDGES], " "),
    "words.txt": join([(a, "binds", b) for a, b in EDGES], " "),
    "lone-node.sif": join([(a, "pd", b) for a, b in EDGES], "\t") + "MBF\n",
    "header.sif": "source\tinteraction\ttarget\n" + join([(a, "pd", b) for a, b in EDGES], "\t"),
    "twice.tsv": "\ufeffA title\r\n# a comment, too\r\n" + WIRING + WIRING,
    "case.tsv": WIRING.upper(),
    "gold.tsv": join(
        [(*edge, "1") for edge in EDGES]
        + [(a, b, "0") for a in GENES for b in GENES if (a, b) not in EDGES],
        "\t",
    ),
    "omnipath.tsv": "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_directed\n"
    + join([("P1", "P2", *edge, "1") for edge in EDGES], "\t"),
    "gates.sif": join(
        [(a, "pd", f"and{GENES.index(b)}") for a, b in EDGES]
        + [(f"and{g}", "pd", gene) for g, gene in enumerate(GENES)],
        "\t",
    ),
}


@pytest.mark.parametrize("name", WIRING_FORMS)
def test_forms_of_wiring(files, name):
    clean = WIRING_FORMS["signs.tsv"] if name.startswith(("signs", "arrows")) else WIRING
    report = noisystate.json(*files(DATA, WIRING_FORMS[name], name))
    assert report == noisystate.json(*files(DATA, clean))


@pytest.mark.parametrize(
    ("wiring", "signs"),
    [
        ("tf,confidence,target,mor\nT,A,MBF,1\nT,B,SBF,-1\n", [1, -1]),
        ("source,target,sign\nT,MBF,1\nT,SBF,0\n", [1, 0]),
        ("Gene1,Gene2,Type\nT,MBF,+\nT,SBF,-\n", [1, -1]),
        ("T\tMBF\tActivation\t123\nT\tSBF\tUnknown\t456\n", [1, 0]),
        ("Source Target Type\nT MBF 1\nT SBF 2\n", [1, -1]),
        ("tf,target,effect\nT,MBF,stimulatory\nT,SBF,inhibitory\n", [1, -1]),
        ("T,MBF,0.5\nT,SBF,0.2\n", [0, 0]),
        ("T,MBF,0.5\nT,SBF,-0.2\n", [1, -1]),
        ("T -> MBF\nT -> SBF\n", [0, 0]),
        ("T -> MBF\nT -| SBF\n", [1, -1]),
        ("T,MBF,+\nT,MBF,-\nT,MBF,+\nT,SBF,?\nT,SBF,-\n", [0, -1]),
        ("from,to,lag\nT,MBF,0\nT,SBF,-1\n", [0, 0]),
        ("source,target,effect\nT,MBF,up-regulates\nT,SBF,down-regulates activity\n", [1, -1]),
        ("tf,target,effect\nT,MBF,up-regulates quantity by expression\nT,SBF,unknown\n", [1, 0]),
        ("tf,target,correlation\nT,MBF,0.4\nT,SBF,-0.7\n", [1, -1]),
        ("tf,target,type,weight\nT,MBF,direct,0.4\nT,SBF,direct,-0.7\n", [1, -1]),
        ("tf,target,type,weight\nT,MBF,activation,0.4\nT,SBF,repression,0.7\n", [1, -1]),
        ("source,target,is_stimulation,is_inhibition\nT,MBF,True,True\nT,SBF,0,1\n", [0, -1]),
        ("T\t1\tand1\nCln3\t-1\tand1\nand1\t1\tMBF\n", [1, -1]),
        (",MBF,SBF\nMBF,0,-1\nSBF,1,0\n", [1, -1]),
    ],
)
def test_signs(files, wiring, signs):
    assert [edge["given_sign"] for edge in noisystate.json(*files(DATA, wiring))["edges"]] == signs


@pytest.mark.parametrize("corner", [[""], ["TF"], []])
def test_an_adjacency_matrix_has_a_row_for_each_regulator(files, corner):
    rows = [[a, *(str(int((a, b) in EDGES)) for b in GENES)] for a in GENES]
    genes = noisystate.json(*files(DATA, join([[*corner, *GENES], *rows])))["genes"]
    assert {(r, gene["gene"]) for gene in genes for r in gene["regulators"]} == set(EDGES)


@pytest.mark.parametrize(
    "wiring",
    [
        ",MBF,SBF\nT,+,0\nCln3,+,-\n",
        "source,target,type,weight\nT,MBF,-,0.5\nCln3,MBF,direct,2\nCln3,SBF,direct,-0.5\n",
    ],
    ids=["matrix of signs", "dash for no type"],
)
def test_a_dash_is_a_sign_only_among_signs(files, wiring):
    edges = noisystate.json(*files(DATA, wiring))["edges"]
    found = {(edge["regulator"], edge["target"], edge["given_sign"]) for edge in edges}
    assert found == {("T", "MBF", 1), ("Cln3", "MBF", 1), ("Cln3", "SBF", -1)}


def test_a_type_of_only_dashes_gives_the_signs(files):
    wiring = "source,target,type,weight\nT,MBF,-,0.9\nMBF,SBF,-,0.8\n"
    assert [edge["given_sign"] for edge in noisystate.json(*files(DATA, wiring))["edges"]] == [
        -1,
        -1,
    ]


def called_genes(files, rows, *options):
    report = noisystate.json("infer", files(join(rows))[2], *options)
    return [gene["gene"] for gene in report["genes"]]


@pytest.mark.parametrize("genes", [["T", *GENES[:4]], [*GENES[:4], "run"], [*GENES[:4], "step"]])
def test_a_long_table_says_what_is_a_gene(files, genes):
    names = dict(zip(GENES, genes, strict=True))
    rows = [[series, time, names[gene], value] for series, time, gene, value in LONG]
    assert called_genes(files, [["series", "time", "gene", "value"], *rows]) == genes


def test_a_last_column_of_fractions_numbers_no_runs(files):
    assert called_genes(files, [[*HEADER[:-1], "run"], *ROWS]) == [*GENES[:4], "run"]


def test_cells_may_each_name_a_gene(files):
    rows = [[f"c{i}", f"g{i % 3}", *row[2:]] for i, row in enumerate(ROWS)]
    assert called_genes(files, [["cell", "gene", *GENES], *rows], "--steady") == GENES


def test_symbols_name_the_genes_under_a_corner_that_heads_the_samples(files):
    header, *rows = named(lambda s, t: f"rep{s}_t{t}")
    table = [["sample", "symbol", *header[1:]], *([f"id{i}", *row] for i, row in enumerate(rows))]
    assert called_genes(files, table) == GENES


def test_the_entropy_method_says_when_it_drops_regulators(files):
    names = [f"g{i}" for i in range(14)]
    rows = [[str(t), *(str((t * (i + 2)) % 7) for i in range(14))] for t in range(30)]
    arguments = files(join([["time", *names], *rows]), join([name, "g0"] for name in names[1:]))
    assert "such as g0, only the 6" in noisystate.run(*arguments, "--method=entropy").stderr


def test_a_matrix_may_have_other_regulators_than_targets(files):
    edges = noisystate.json(*files(DATA, ",MBF,SBF\nT,1,0\nCln3,0,-1\n"))["edges"]
    found = [(edge["regulator"], edge["target"], edge["given_sign"]) for edge in edges]
    assert found == [("T", "MBF", 1), ("Cln3", "SBF", -1)]


def test_a_sign_that_is_not_understood_is_told(files):
    wiring = "source,target,sign\nT,MBF,1\nT,Cln3,unknown\n"
    assert "no sign" not in noisystate.run(*files(DATA, wiring)).stderr
    assert '"(1)" is no sign' in noisystate.run(*files(DATA, wiring + "T,SBF,(1)\n")).stderr


def test_sif_lists_several_targets_and_genes_may_look_like_headers(files):
    data = DATA.replace("Cln3", "Gene1").replace("MBF", "Gene2")
    for wiring in ("Gene1 pd Gene2 SBF\n", "Gene1\tGene2\nGene1\tSBF\n"):
        genes = noisystate.json(*files(data, wiring))["genes"]
        assert [gene["regulators"] for gene in genes] == [[], ["Gene1"], ["Gene1"], [], []]


@pytest.mark.parametrize(
    ("data", "wiring", "message"),
    [
        (DATA, "A\tB\n", "none of the wiring's genes, such as A"),
        (DATA, WIRING + "MBF\n", "wiring.txt:11: an edge lacks"),
        (DATA, "Cln3\tMBF\tSBF\n", "is the target MBF or SBF?"),
        (DATA, "", "is empty"),
        (DATA.replace("Yox1", "SBF"), WIRING, "data.csv:1: the gene SBF occurs twice"),
        (DATA + "2,12,1,1\n", WIRING, "data.csv:38: the row has 4 of"),
        (DATA.replace(".", ","), WIRING, "decimal commas"),
        (DATA + "2,12,1,high,1,1,1\n", WIRING, 'data.csv:38: MBF has the value "high"'),
        (DATA + "2,12,1,-inf,1,1,1\n", WIRING, "not a finite number"),
        (DATA + "2,12,1,1e999,1,1,1\n", WIRING, "too large"),
        (DATA + '2,12,1,"1,1,1,1\n', WIRING, "data.csv:38: a quote is opened"),
        (DATA + '2,12,1,"1,234",1,1,1\n', WIRING, "1,234 has a comma"),
        ("A;B\n1,234;950\n2,100;3\n", "A\tB\n", "may be a decimal mark or set off thousands"),
        ("A;B\n1.234;950\n2.100;3\n", "A\tB\n", "the point in 1.234 may be a decimal mark"),
        (DATA + "2,late,1,1,1,1,1\n", WIRING, '"late", is not a number'),
        ("time,A,B\n22:00,1,2\n23:00,2,1\n0:00,1,2\n", "A\tB\n", "or on the next day"),
        (DATA + ",12,1,1,1,1,1\n", WIRING, "series of sample 37 is empty"),
        (join([HEADER]), WIRING, "no values"),
        (join([["series", "time", "gene", "value"], *LONG, LONG[0]]), WIRING, "a second value"),
        (DATA + "2,12,1,Undetermined,1,1,1\n", WIRING, "is no cycle"),
        ("\0".join(DATA), WIRING, "not UTF-8"),
    ],
    ids=lambda text: text[-30:].replace("\0", ""),
)
def test_refusals_name_the_cause(files, tmp_path, data, wiring, message):
    assert message in noisystate.error(*files(data, wiring), "-o", tmp_path / "states.csv")
    assert not (tmp_path / "states.csv").exists()


@pytest.mark.parametrize("arrange", [list, transpose])
def test_a_total_is_no_sample(files, arrange):
    clean = noisystate.text(*files(join(arrange(NAMED))))
    done = noisystate.run(*files(join(arrange([*NAMED, ["Total", *["99"] * len(GENES)]]))))
    assert done.stdout == clean
    assert '"Total" is no sample' in done.stderr


def test_a_spreadsheet_error_does_not_hide_its_row(files):
    rows = [GENES, *(row[2:] for row in ROWS)]
    rows[7][0] = "#DIV/0!"
    assert "#DIV/0!" in noisystate.error(*files(join(rows)))


def test_a_missing_series_is_no_series(files):
    rows = [list(row) for row in TABLE]
    rows[7][0] = "NA"
    assert "sample 7 is empty or NA" in noisystate.error(*files(join(rows)))


def test_twelve_regulators_are_allowed(files):
    names = [f"r{i}" for i in range(12)]
    values = [[f"{x:.2f}" for x in row] for row in simulate(2, genes=12, count=2).values]
    report = noisystate.json(*files(join([names, *values]), join([(n, "r0") for n in names])))
    assert len(report["genes"][0]["table"]) == 4096


@pytest.mark.parametrize("form", ["reversed", "labels last", "genes in rows", "decimal commas"])
def test_states_have_the_layout_of_the_data(files, form):
    separator = ";" if form == "decimal commas" else ","
    given = list(csv.reader(io.StringIO(DATA_FORMS[form]), delimiter=separator))
    text = noisystate.text(*files(DATA_FORMS[form]), "--method=threshold", "--fixed-levels=0,2,1")
    for row, states in zip(given, csv.reader(io.StringIO(text), delimiter=separator), strict=True):
        for cell, state in zip(row, states, strict=True):
            is_value = not cell.isalnum()
            assert state == (str(int(float(cell.replace(",", ".") or 0) > 1)) if is_value else cell)


def test_inputs_are_never_overwritten(files, tmp_path):
    arguments = files()
    (tmp_path / "link.csv").symlink_to(tmp_path / "data.csv")
    for target in (tmp_path / "link.csv", tmp_path / "wiring.txt"):
        assert "is an input" in noisystate.error(*arguments, "--genes", target)
    assert (tmp_path / "data.csv").read_text() == DATA
    first = ["-o", tmp_path / "out"]
    assert "two outputs" in noisystate.error(*arguments, *first, "--bnet", f"{tmp_path}/./out")
    assert "cannot write" in noisystate.error(*arguments, *first, "--bnet", tmp_path / "no" / "x")
    assert not (tmp_path / "out").exists()


def test_names_stay_text(files, tmp_path):
    def rename(text):
        return text.replace("MBF", '"=SUM(1,2)"').replace("SBF", "NF-kB").replace("Yox1", "NF_kB")

    outputs = {name: tmp_path / name for name in ("output", "probabilities", "genes", "bnet")}
    options = [word for name, path in outputs.items() for word in (f"--{name}", path)]
    noisystate.run(*files(rename(DATA), rename(WIRING)), *options)
    for name in ("output", "probabilities", "genes"):
        cells = [cell for row in csv.reader(io.StringIO(outputs[name].read_text())) for cell in row]
        assert "'=SUM(1,2)" in cells
        assert not any(cell.startswith("=") for cell in cells)
    lines = outputs["bnet"].read_text().splitlines()[1:]
    targets = [line.split(",")[0] for line in lines if not line.startswith("#")]
    assert targets == ["Cln3", "g__SUM_1_2_", "NF_kB_3", "NF_kB", "T"]


@pytest.mark.parametrize(
    "options", ["--tau=1", "--steps=0", "--method=entropy --bnet=x", "--fixed-levels=1,2"]
)
def test_misuse(files, options):
    assert options.split()[-1].split("=")[0] in noisystate.error(
        *files(), *options.split(), status=2
    )


def test_a_dash_is_standard_output(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = files()
    assert noisystate.text(*arguments, "-o", "-") == noisystate.text(*arguments)
    noisystate.run(*arguments, "--bnet", "saved")
    printed = noisystate.text(*arguments, "--bnet", "-", "-o", "states.csv")
    assert printed == (tmp_path / "saved").read_text()
    assert "cannot both" in noisystate.error(*arguments, "-o", "-", "--genes", "-", status=2)
    assert not (tmp_path / "-").exists()


def test_the_wrong_files_are_named_as_such(files):
    command, wiring, data = files()
    assert "before the data" in noisystate.error(command, data, wiring, status=2)
    assert "is a model" in noisystate.error(*files(wiring=join(EDGES), name="rules.bnet"))
