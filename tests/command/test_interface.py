"""What all commands share: usage, output formats, signals and failed writes."""

import csv
import io
import os
import pty
import re
import shlex
import signal
import subprocess

import pytest
from support import APOPTOSIS, asyncbool, polled, write_model


@pytest.fixture
def many_attractors(tmp_path):
    return write_model(tmp_path, {f"x{i}": f"x{i}" for i in range(14)})


@pytest.fixture
def long_job(tmp_path):
    n = 27
    rules = {f"x{i}": f"!x{(i + 1) % n} | x{(i + 7) % n} & !x{(i + 12) % n}" for i in range(n)}
    return ["components", write_model(tmp_path, rules), "--threads=1"]


def commands():
    listing = asyncbool.text("--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w\S*)", listing, re.MULTILINE)


def test_version():
    assert re.fullmatch(r"asyncbool \d+\.\d+\.\d+\n", asyncbool.text("--version"))


@pytest.mark.parametrize("command", commands())
def test_the_examples_in_the_help_run(command, tmp_path, monkeypatch):
    text = asyncbool.text(command, "--help")
    examples = re.findall(r"^  asyncbool (.*)", text, re.MULTILINE)
    assert examples
    assert text == asyncbool.text("help", command)
    monkeypatch.chdir(tmp_path)
    for example in APOPTOSIS.parent.iterdir():
        (tmp_path / example.name).symlink_to(example)
    for example in examples:
        arguments = shlex.split(re.split(" [|>] ", example)[0])
        if os.path.exists(arguments[1]):
            asyncbool.run(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "a command is missing"),
        ("analyse m", "did you mean 'analyze'?"),
        ("--json analyze m", "the command comes before"),
        ("m.bnet", "comes before the file 'm.bnet'"),
        ("analyze", "MODEL is missing"),
        ("analyze m --fix A=1 B=0", "with commas"),
        ("matrix m -o - --csv", "cannot both have standard output"),
        ("screen m --phenotype A --resume -", "not '-'"),
        ("analyze m n", "unexpected argument 'n'"),
        ("analyze m --jsno", "did you mean '--json'?"),
        ("analyze m -json", "did you mean '--json'?"),
        ("analyze m --treads=2", "did you mean '--threads'?"),
        ("analyze m --frobnicate", "unknown option '--frobnicate'\n"),
        ("analyze m --json=1", "--json takes no value"),
        ("analyze m --threads", "--threads needs a value"),
        ("analyze m --threads -1", "a whole number"),
        ("analyze m --limit 99999999999999999999", "a whole number"),
        ("analyze m --limit 1 --limit 2", "given twice"),
        ("analyze m --memory lots", "a size such as"),
        ("analyze m --time-limit nan", "a number"),
        ("analyze m --vector-bits 64", "128|256|512"),
        ("analyze m --json --csv", "choose one"),
        ("analyze m --table summary", "needs --csv"),
    ],
)
def test_bad_usage(arguments, message):
    assert message in asyncbool.error(*arguments.split(), status=2)


def test_bad_input_names_its_cause(tmp_path):
    assert "absent.bnet" in asyncbool.error("analyze", tmp_path / "absent.bnet")
    assert re.search("--fix: .*NFkB", asyncbool.error("analyze", APOPTOSIS, "--fix", "NFKB=1"))
    assert re.search("--start: .*TNF", asyncbool.error("analyze", APOPTOSIS, "--start", "TNF=2"))
    broken = write_model(tmp_path, {"a": "a & & b"})
    assert "model.bnet: line 1, column 8" in asyncbool.error("analyze", broken)


@pytest.mark.parametrize("size", ["8M", "8m", "8MiB", "8 MB", "8192K", "8388608"])
def test_a_job_that_cannot_fit_says_what_it_needs(long_job, size):
    message = asyncbool.error(*long_job, "--memory", size)
    assert re.search(r"needs .*[\d.]+ [MG]iB.*limit is 8 MiB", message)


def test_time_limit(long_job):
    assert "time limit" in polled.error(*long_job[:2], "--time-limit", "0.05")


def test_a_cut_list_says_so(many_attractors):
    assert "Left out: 16364 of 16384" in asyncbool.text("analyze", many_attractors)
    assert (
        "Left out: 16383 " in asyncbool.run("analyze", many_attractors, "--csv", "--lim=1").stderr
    )
    cut = asyncbool.json("analyze", many_attractors, "--limit", 6385)
    assert (len(cut["attractors"]), cut["attractors_left_out"]) == (6385, 9999)


def test_the_formats_agree_on_a_long_list(many_attractors):
    listed = asyncbool.json("analyze", many_attractors)["attractors"]
    table = csv.DictReader(io.StringIO(asyncbool.text("analyze", many_attractors, "--csv")))
    text = asyncbool.text("analyze", many_attractors, "--limit", 0)
    expected = [(f"{i:014b}", 2**-14) for i in range(2**14)]
    assert [(row["pattern"], row["probability"]) for row in listed] == expected
    assert [(row["pattern"], float(row["probability"])) for row in table] == expected
    numbered = re.findall(r"^ +(\d+)  ([01]{14}) ", text, re.MULTILINE)
    assert numbered == [(str(i + 1), row[0]) for i, row in enumerate(expected)]


def test_csv_tables_are_chosen_by_name():
    summary = asyncbool.text("analyze", APOPTOSIS, "--csv", "--table", "summary")
    assert dict(csv.reader(io.StringIO(summary)))["levels"] == "38"
    assert '"levels",38\n' in asyncbool.text("components", APOPTOSIS, "--csv")
    message = asyncbool.error("analyze", APOPTOSIS, "--csv", "--table", "basins", status=2)
    assert "attractors, summary" in message


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("convert", "out.bnet"),
        ("export", "out.dot"),
        ("matrix --chain components", "out.mtx"),
        ("operational --attractor TNF=1", "out.bnet"),
    ],
)
def test_a_dash_is_a_standard_stream(command, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asyncbool.run(*command.split(), APOPTOSIS, "-o", name)
    piped = asyncbool.command(*command.split(), "-", "-o", "-")
    printed = subprocess.check_output(piped, input=APOPTOSIS.read_bytes())
    assert printed == (tmp_path / name).read_bytes()
    assert os.listdir() == [name]


@pytest.mark.parametrize("command", ["analyze", "screen"])
@pytest.mark.parametrize("phenotype", ["C3a", "C3a=1", "C3a = 1 & IAP = 0", "IAP=0", "dying=C3a=1"])
def test_a_phenotype_may_be_a_variable_or_its_value(command, phenotype):
    result = asyncbool.json(command, APOPTOSIS, "--phenotype", phenotype)
    row = result["phenotypes" if command == "analyze" else "rows"][0]
    assert row["probability"] == pytest.approx(0.576822, abs=1e-6)


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        for arguments in [["analyze", APOPTOSIS], ["--help"]]:
            command = asyncbool.command(*arguments)
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
            assert done.returncode == 1
            assert "No space left" in done.stderr


def test_a_closed_pipe_is_a_quiet_error(many_attractors):
    command = asyncbool.command("analyze", many_attractors, "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly(long_job):
    terminal, device = pty.openpty()
    with subprocess.Popen(
        polled.command(*long_job[:2]),
        stdout=subprocess.PIPE,
        stderr=device,
        env=os.environ | {"TERM": "xterm", "INTERRUPT_AT": "500"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(device)
        shown = b""
        while b"\n" not in shown:
            shown += os.read(terminal, 4096)
        assert process.stdout.read() == b""
    os.close(terminal)
    assert process.returncode == -signal.SIGINT
    bars = rb"(\r[^\r]*\d s  \w[^\r]*)+"
    assert re.fullmatch(bars + rb"\r\x1b\[Kasyncbool-polled: interrupted\r\n", shown)
