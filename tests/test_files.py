"""`streamf1 report` on files as people save them."""

import gzip
import io
import subprocess
import sys

import pandas as pd
import pytest
from streams import generate

from streamf1 import best_f1
from streamf1.cli import main

COLUMNS = ["--label", "label", "--score", "score"]
CLEAN = "label,score\n0,0.95\n1,0.7\n1,0.625\n0,0.2\n"
WRITERS = {
    "csv": lambda frame, file: frame.to_csv(file, index=False),
    "tsv": lambda frame, file: frame.to_csv(file, sep="\t"),
    "jsonl": lambda frame, file: file.writelines(
        f'{{"label": {str(y).lower()}, "score": {s!r}}}\n'.encode() for y, s in frame.to_numpy()
    ),
    "parquet": lambda frame, file: frame.to_parquet(file),
}
SAME_AS_CLEAN = {
    "byte order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "no last newline": CLEAN.strip(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'label,score\n0,"0,95"\n1,"0,7"\n1,"0,625"\n0,"0,2"\n',
    "title": "Model scores, March\nby score,\n\n" + CLEAN,
    "spaces and case": CLEAN.replace(",", " , ").upper(),
    "R": '"","label","score"\n"1",FALSE,0.95\n"2",TRUE,0.7\n"3",TRUE,0.625\n"4",FALSE,0.2\n',
    "mixed spellings": "label,score\nNo,0.95\n yes,7e-1\n1.0,.625\nfalse,0.2\n",
    "ids with a hash": 'id,label,score\n#1,0,0.95\n#2,1,0.7\n"a\n""b",1,0.625\n4,0,0.2\n',
    "empty rows": CLEAN + ",\n ,\n",
    "line break in a title": '"Scores\nfor March",\n' + CLEAN,
    "line break in the header": CLEAN.replace("\n", ",x\n").replace("x", '"two\nlines"', 1),
    "pipes": CLEAN.replace(",", "|"),
}
REFUSED = {
    "": "is empty",
    '"Q1" report\n' + CLEAN: "stray quotes in its title",
    "label,score\n": "has no rows",
    "y,p\n1,0.5\n": "no column 'label'. Its columns are 'y', 'p'",
    "label,score\n1,0.5\n,0.2\n": "--unlabelled negative",
    "label,score\n,0.5\n": "no usable rows",
    "label,score\n" + "0,0.1\n" * 9 + "1,0.8\n1,1.7\n": "ends in a totals row",
    "label,score,score\n1,0.5,0.1\n": "more than one column 'score'",
    CLEAN + "1,?\n": "row 5, column 'score': '?' is not a number",
    CLEAN + "1,NaN\n": "row 5, column 'score': 'NaN' is not a number",
    CLEAN + "1,inf\n": "row 5, column 'score': a score must be finite, not inf",
    CLEAN + "NA,0.5\n": "row 5, column 'label': a label is missing: 'NA'",
    CLEAN + "-1,0.5\n": "row 5, column 'label': a third label, -1",
    CLEAN + "2,2.475\n": "a third label, 2",
    CLEAN + "1,0,5\n": "Line: 6",
    CLEAN + "1\n": "Line: 6",
    "label,score\nfraud,0.9\n": "'fraud' is not one of true/false, yes/no, 0/1 or -1/1: name the",
    "label;score\n1;1,234\n0;900\n": "may be decimals or thousands",
    "label;score\n1;1.234\n0;12,5\n": "both decimal points and commas",
    '{"label": 1, "score": 0.5}\n{"label": 0, "sco': "Malformed JSON",
    "PK\x03\x04": "save it as CSV",
    "PAR1 cut short": "cannot read",
}


@pytest.fixture
def write(tmp_path):
    def write(content, name="scores.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize("route", ["file", "stdin"])
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("form", WRITERS)
def test_every_format_keeps_every_digit(report, write, monkeypatch, form, zipped, route):
    labels, scores = generate("saturated", 300)
    file = io.BytesIO()
    WRITERS[form](pd.DataFrame({"label": labels, "score": scores}), file)
    content = gzip.compress(file.getvalue()) if zipped else file.getvalue()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    result = report.json("-" if route == "stdin" else write(content, "it's [1]*"), *COLUMNS)
    assert (result["rows"], result["best"]) == (300, best_f1(labels, scores).to_dict())


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_everyday_variants(report, write, variant):
    result = report.json(write(SAME_AS_CLEAN[variant]), *COLUMNS)
    assert result["best"] == best_f1([0, 1, 1, 0], [0.95, 0.7, 0.625, 0.2]).to_dict()


@pytest.mark.parametrize("content", REFUSED)
def test_unusable_files_name_the_cause(report, write, content):
    assert REFUSED[content] in report.error(write(content), *COLUMNS)


def test_other_failures_name_the_cause(report, write, tmp_path):
    assert "No such file" in report.error(tmp_path / "absent.csv", *COLUMNS)
    assert "directory" in report.error(tmp_path, *COLUMNS)
    assert "UTF-16" in report.error(write(CLEAN.encode("utf-16")), *COLUMNS)
    assert "cannot read" in report.error(write(gzip.compress(CLEAN.encode())[:-12]), *COLUMNS)
    assert "threshold" in report.error(write(CLEAN), *COLUMNS, "--threshold=nan")
    weighted = write("label,score,w\n1,0.5,-2\n")
    assert "row 1, column 'w'" in report.error(weighted, *COLUMNS, "--weight=w")


def test_a_fault_in_a_later_batch_has_its_row_number(report, write):
    path = write("label,score\n" + "0,0.25\n1,0.75\n" * 150_000 + "1,oops\n")
    assert "row 300001," in report.error(path, *COLUMNS)


def test_text_sets_best_beside_deployed(report, write):
    path = write("label,score\nok,0.12341\nFraud,0.12349\n")
    lines = report.text(path, *COLUMNS, "--pos-label=fraud").splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert "2 rows; positives: 1 (50%)" in words[0]
    assert "threshold 0.12349 0.5 (assumed)" in words
    assert "precision 1.0000 n/a" in words
    assert "positive 0 1 1 0" in words
    assert "assumed" not in report.text(path, *COLUMNS, "--pos-label=fraud", "--threshold=0.5")


def test_the_process_fails_with_one_line(write, tmp_path):
    command = [sys.executable, "-m", "streamf1", "report", "-", *COLUMNS]
    run = subprocess.run(
        command, input=b"label,score\n1,x\n", capture_output=True, check=False, cwd=tmp_path
    )
    assert run.returncode == 1
    assert run.stderr.decode().splitlines() == [
        "streamf1: standard input, row 1, column 'score': 'x' is not a number"
    ]


@pytest.mark.parametrize("header", ["label,score", "Y,Predict", "y_true, y_score"])
def test_obvious_columns_need_no_flags(report, write, header):
    assert report.json(write("Scores\n" + CLEAN.replace("label,score", header)))["rows"] == 4


def test_unclear_columns_are_listed(report, write):
    message = report.error(write("y,score,proba\n1,2,3\n"))
    assert "could be 'score' or 'proba'" in message
    assert "Its columns are 'y', 'score', 'proba'" in message
    assert "no column looks like a label" in report.error(write("a,score\n1,2\n"))


def test_rows_that_are_left_out_are_counted(report, write):
    path = write(CLEAN + ",0.99\n1,\n,\nmaybe,0.5\n1,?\n7,0.5\n")
    result = report.json(path, "--skip-bad")
    assert result["left_out"] == {"empty_label": 1, "empty_score": 2, "unusable": 3}
    assert result["best"] == report.json(write(CLEAN, "clean"))["best"]
    assert "1 with no label, 2 with no score, 3 with an unusable" in report.text(path, "--skip-bad")


def test_unlabelled_rows_can_be_the_negatives(report, write):
    path = write('{"y": "fraud", "score": 0.9}\n{"score": 0.95}\n{"y": null, "score": 0.1}\n')
    best = report.json(path, "--pos-label=fraud", "--unlabelled=negative")["best"]
    assert (best["tp"], best["fp"], best["tn"]) == (1, 1, 1)


def test_skipping_never_guesses_the_negative_label(report, write):
    path = write("label,score\nunknown,0.5\nfraud,0.9\nok,0.1\n")
    assert "third label" in report.error(path, "--pos-label=fraud", "--skip-bad")
    assert report.json(path, "--pos-label=fraud", "--neg-label=ok", "--skip-bad")["rows"] == 2
    assert "third label" in report.error(write("y,score\n-1,0.5\n1,0.9\n0,0.1\n"), "--skip-bad")


def test_a_terminal_shows_progress(write, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("streamf1.io.progress._DELAY", 0)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert main(["report", str(write(CLEAN))]) == 0
    assert "%|" in sys.stderr.getvalue()
