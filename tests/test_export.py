import csv
import io
import os
import pty
import subprocess
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from shell import ENVIRONMENT, jsonl, run

import polcli
from polcli.records.jsonl import Lines, parse
from polcli.records.spool import Spool
from polcli.records.tables.export_xlsx import write_xlsx
from polcli.records.tables.sheet import Sheet

FORMULAS = ["=1+1", "+1 for this", "-2+3", "@SUM(A1)", " =1", "\tx", "- good"]


def rows_of(result, **dialect):
    assert result.status == 0, result.err
    assert result.out.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(result.out.decode("utf-8-sig"), newline=""), **dialect))


def sheets_of(path):
    """As a reader that shares no code with the writer sees them."""
    book = CalamineWorkbook.from_path(path)
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


def test_users_columns_come_first_from_all_records():
    data = b'{"pol_score":-1.50,"text":"a,\\n\\"b\\"","pol_tokens":["a"]}\n{"n":null,"tags":["x",1],"ok":true}\n'
    assert rows_of(run("pol-export", data)) == [
        ["text", "n", "tags", "ok", "pol_score"],
        ['a,\n"b"', "", "", "", "-1.50"],
        ["", "", '["x",1]', "true", ""],
    ]


def test_formulas_stay_text_in_csv():
    numbers = ["-5", "-0.25", "-1,5", -3, -1e-7]
    rows = rows_of(run("pol-export --delimiter ';'", [{"=x": value} for value in FORMULAS + numbers]), delimiter=";")
    assert [cell for (cell,) in rows] == [f"'{text}" for text in ["=x", *FORMULAS]] + list(map(str, numbers))


def test_csv_is_exact_and_warns_of_what_excel_would_alter():
    result = run("pol-export", [{"a": "007", "b": 10**19 + 1, "c": "x" * 40_000, "d": "0", "e": "\0 \ud83d"}])
    assert rows_of(result)[1] == ["007", "10000000000000000001", "x" * 40_000, "0", "\0 \\ud83d"]
    assert 'in "a" and "b" and "c", ' in result.err


def test_xlsx_types(tmp_path):
    records = [
        {"id": "007", "big": 10**19 + 1, "stars": "5", "ok": True, "pol_score": -0.12345678901234568},
        {"id": "100", "big": 123456789012345, "stars": "-1.5", "ok": None, "pol_score": 2},
    ]
    assert run("pol-export -q --output out.XLSX", records, cwd=tmp_path).out == b""
    assert sheets_of(tmp_path / "out.XLSX") == [
        [
            ["id", "big", "stars", "ok", "pol_score"],
            ["007", "10000000000000000001", 5, True, -0.12345678901234568],
            ["100", 123456789012345, -1.5, "", 2],
        ]
    ]


def test_xlsx_text_is_exact_and_comes_back(tmp_path):
    texts = [*FORMULAS, "#N/A", "a\0b\x1b[0m", "one\r\ntwo ", "_x0041_ _x000D_", "<r>é😀</r>"]
    assert run("pol-export -o out.xlsx && pol-import out.xlsx", texts, cwd=tmp_path).column("text") == texts
    assert sheets_of(tmp_path / "out.xlsx") == [[[text] for text in ["text", *texts]]]
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}


@pytest.mark.parametrize("text", ["word " * 14_000, "😀" * 20_000, "a\x01" * 9_000], ids=["words", "emoji", "escapes"])
def test_long_text_goes_on_in_further_columns(tmp_path, text):
    result = run("pol-export -o out.xlsx", [{"text": text, "n": 1}, {"text": "short", "n": 2}], cwd=tmp_path)
    [[header, long, short]] = sheets_of(tmp_path / "out.xlsx")
    assert header[:2] == ["text", "text (part 2)"] and "further columns" in result.err
    assert "".join(long[:-1]) == text and (long[-1], short[-1]) == (1, 2)
    assert all(len(part.encode("utf-16-le")) <= 2 * 32_767 for part in long[:-1])


def test_rows_go_on_in_further_sheets(tmp_path):
    notes = []
    with Spool() as spool, (tmp_path / "out.xlsx").open("wb") as file:
        write_xlsx(Sheet.of([parse(Lines(jsonl("abcde"), "in"))], spool), file, notes.append, most_rows=3)
    assert [[cell for (cell,) in rows] for rows in sheets_of(tmp_path / "out.xlsx")] == [
        ["text", "a", "b"],
        ["text", "c", "d"],
        ["text", "e"],
    ]
    assert notes == ["the rows fill 3 sheets"]


@pytest.mark.parametrize("flags", ["", "-o old.csv --force", "-o new.xlsx"])
def test_nothing_is_written_after_a_failure_upstream(tmp_path, flags):
    (tmp_path / "old.csv").write_text("kept")
    result = run(f"pol-export {flags}", ["good " * 100] * 3000 + [{"pol_error": "disk full"}], cwd=tmp_path)
    result.assert_fails(1, "disk full")
    assert result.out == b""
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.csv": "kept"}


@pytest.mark.parametrize(("output", "words"), [("out.zip", ".parquet"), ("out.xls", ".xlsx")])
def test_refused_outputs(tmp_path, output, words):
    (tmp_path / "in").write_bytes(jsonl(["good"]))
    run(f"pol-export in -o {output}", cwd=tmp_path).assert_fails(2, words)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk(tmp_path):
    (tmp_path / "out.xlsx").symlink_to("/dev/full")
    run("pol-export -o out.xlsx", ["good"], cwd=tmp_path).assert_fails(1, "No space")


def test_labels_come_back_with_their_types(tmp_path):
    records = [{"id": "007", "text": "so good", "pol_score": -1.5, "pol_label": None}]
    assert run("pol-export -o out.tsv && pol-import out.tsv", records, cwd=tmp_path).records == records
    assert b"id\ttext" in (tmp_path / "out.tsv").read_bytes()


def test_a_terminal_gets_no_control_codes():
    screen, terminal = pty.openpty()
    subprocess.run(["pol-export", "-q"], input=jsonl(["\x1b[2Jhi"]), stdout=terminal, env=ENVIRONMENT, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert shown.readline() + shown.readline() == b"text\r\n\\x1b[2Jhi\r\n"


def test_empty_input():
    result = run("pol-export")
    assert (result.status, result.out) == (0, b"")


@pytest.mark.parametrize(("ours", "excels"), [(",", ";"), (";", ","), (",", "\t")])
def test_no_cell_is_a_formula_where_excel_splits_on_another_mark(ours, excels):
    texts = ["ok;=1+1", "ok,@SUM(A1)", "a\t+cmd|x", 'a;"=1+1', "one\n=1+1", "x\n- 2+cmd|' /C calc'!A0"]
    out = run(f"pol-export --delimiter '{ours}'", [{"id": 1, "text": text} for text in texts]).out.decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(out, newline=""), delimiter=excels) for cell in row]
    assert len(cells) > len(texts) + 1 and not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_smiles_and_lists_are_not_guarded():
    texts = ["fine ;-)", "Good:\n- lid\n- spout", "cheap, -ish"]
    assert rows_of(run("pol-export", texts))[1:] == [[text] for text in texts]


PIECES = st.sampled_from([*"=+-@';,\t\n\r\" (é", "1", "good"])


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx", "out.parquet"])
@example(texts=["\n=1", "'=1", "a;'=1", "'-5", "-5"])
@given(texts=st.lists(st.lists(PIECES, max_size=6).map("".join), min_size=1, max_size=5))
def test_an_exported_file_imports_to_the_same_text(tmp_path_factory, name, texts):
    path = tmp_path_factory.mktemp("out") / name
    polcli.export([{"id": number, "text": text} for number, text in enumerate(["Good.", *texts])], path)
    assert [record["text"] or "" for record in polcli.import_reviews(path)[1:]] == texts


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
@pytest.mark.parametrize("field", ["Notes", "review.text", "long"])
def test_an_export_keeps_which_text_was_read(tmp_path, name, field):
    long = "bad " * 10_000 + "awful"
    record = {"Notes": "Superb.", "comment": "It is a poor lid.", "review": {"text": "Lovely lid."}, "long": long}
    script = f"pol-score --text-field {field} | pol-export -o {name} && pol-score {name}"
    (after,) = run(script, [record], tmp_path).records
    assert after["pol_text_field"] == field
    assert after[field] == {"Notes": "Superb.", "review.text": "Lovely lid.", "long": long}[field]


def test_parquet_keeps_types(tmp_path):
    records = [{"id": "007", "n": 1, "x": 1, "ok": True, "text": "", "big": 10**20}, {"n": None, "x": 0.5, "big": 1}]
    polcli.export(records, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [
        ("007", 1, 1.0, True, "", str(10**20)),
        (None, None, 0.5, None, None, "1"),
    ]
