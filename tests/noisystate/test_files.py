"""Files as people save them give the clean file's result, or a message with the cause."""

import csv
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
}


@pytest.mark.parametrize("form", DATA_FORMS)
def test_forms_of_data(files, form):
    clean = noisystate.json(*files())
    assert clean["uses_structure"]
    report = noisystate.json(*files(DATA_FORMS[form]))
    assert (report["samples"], report["series"]) == (36, 3)
    assert report["genes"] == clean["genes"]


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
}


@pytest.mark.parametrize("name", WIRING_FORMS)
def test_forms_of_wiring(files, name):
    assert noisystate.json(*files(DATA, WIRING_FORMS[name], name)) == noisystate.json(*files())


def test_sif_lists_several_targets_and_genes_may_look_like_headers(files):
    data = DATA.replace("Cln3", "Gene1").replace("MBF", "Gene2")
    for wiring in ("Gene1 pd Gene2 SBF\n", "Gene1\tGene2\nGene1\tSBF\n"):
        genes = noisystate.json(*files(data, wiring))["genes"]
        assert [gene["regulators"] for gene in genes] == [[], ["Gene1"], ["Gene1"], [], []]


@pytest.mark.parametrize(
    ("data", "wiring", "message"),
    [
        (DATA, WIRING + "Yox2\tMBF\n", "Yox2 is not in the data; did you mean Yox1?"),
        (DATA, "A\tB\n", "none of the structure's genes, such as A"),
        (DATA, WIRING + "MBF\n", "wiring.txt:11: an edge lacks"),
        (DATA, "Cln3\tMBF\tSBF\n", "is the target MBF or SBF?"),
        (DATA, "".join(f"r{i}\tMBF\n" for i in range(13)), ":13: MBF has more regulators"),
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
        ("t0,t1,gene\n1,2,A\n3,4,B\n", "A\tB\n", "names are in column 3, and no values follow"),
        (join([row[1:] + row[:1] for row in transpose(NAMED)]), WIRING, "names are in column 37"),
        (DATA + "2,11,1,1,1,1,1\n", WIRING, "samples 36 and 37 of one series both have the time"),
        (join([row[1:] for row in TABLE]), WIRING, "column called series"),
        (DATA + "2,late,1,1,1,1,1\n", WIRING, '"late", is not a number'),
        (DATA + ",12,1,1,1,1,1\n", WIRING, "series of sample 37 is empty"),
        (join([HEADER]), WIRING, "no values"),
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
