import csv
import datetime
import gzip
import json
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell import ENVIRONMENT, jsonl, read_jsonl, run
from tables import BAD, GOOD, LONG, ROWS, table, workbook

import polcli
from polcli.errors import InputError
from polcli.records.jsonl import parse
from polcli.records.tables.importer import Importer

RECORDS = [dict(zip(ROWS[0], row, strict=True)) | {"pol_text_field": "review"} for row in ROWS[1:]]


SAME_TABLE = {
    "plain": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "BOM and CRLF": table(lineterminator="\r\n").encode("utf-8-sig"),
    "old Mac": table(lineterminator="\r"),
    "no last line end": table().rstrip(),
    "UTF-16": table(delimiter="\t").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + table()).encode("utf-16-be"),
    "Windows-1252": table().encode("cp1252"),
    "title": "Reviews\n\n" + table(),
    "padded details": "Reviews,,\nExported,2024-01-31,\n,,\n" + table(),
    "group names": "Order,,Review\n" + table(),
    "Excel's hint": "sep=;\n" + table(delimiter=";"),
    "empty rows": table([ROWS[0], [], ROWS[1], ["", "", ""], ["  "], ROWS[2], []]),
    "empty last column": table([[*row, ""] for row in ROWS]),
    "spaces after commas": f'id, stars, review\n007, 5, "{GOOD}"\n12345678901234567890, 1, {BAD}\n',
    "xlsx": workbook(Data=ROWS),
    "xlsx with notes": workbook(
        Notes=[["Exported for the team, with many thanks. " * 9]], Data=[["Report"], [], *ROWS]
    ),
    "xlsx in two sheets": workbook(May=ROWS[:2], June=ROWS[::2]),
    "JSON array": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=2),
    "wrapped array": json.dumps({"n": 2, "items": [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]}),
    "indented objects": "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True)), indent=1) for row in ROWS[1:]),
    "JSONL": jsonl(dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]),
    "JSONL in UTF-16": jsonl(dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]).decode().encode("utf-16"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
@pytest.mark.parametrize("name", ["in.CSV", "download"])
def test_one_table_however_it_was_saved(load, form, name):
    assert load(SAME_TABLE[form], name) == RECORDS


@pytest.mark.parametrize("form", ["semicolons", "UTF-16", "xlsx", "JSON array", "JSONL"])
def test_from_a_pipe(form):
    data = SAME_TABLE[form]
    result = run("cat | pol-import", data if isinstance(data, bytes) else data.encode())
    assert result.records == RECORDS
    assert "2 records; " in result.err and 'text from "review"' in result.err


def test_later_commands_need_no_flag(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"Title,Body\nTerrible,It came on a Monday\n"))
    (tmp_path / "b.txt").write_text("Excellent, really\n")
    assert run("pol-import a.csv.gz b.txt | pol-score", cwd=tmp_path).column("pol_label") == ["negative", "positive"]


@given(st.lists(st.lists(st.text(st.sampled_from('ab ,;"\n\r\té\u2028')), min_size=2, max_size=2), min_size=1))
def test_cells_keep_their_exact_value(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("cells") / "in.csv"
    path.write_bytes(table([["id", "text", "x"]] + [["01", *row] for row in cells], lineterminator="\r\n").encode())
    records = polcli.import_reviews(path, text_field="text")
    assert [[record["text"], record["x"]] for record in records] == cells


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"REVIEWTEXT": GOOD, "Seller Reply": LONG}, "REVIEWTEXT"),
        ({"reply_text": LONG, "comments": "Too small"}, "comments"),
        ({"VerifiedReview": "TRUE", "ReviewBody": GOOD, "ReviewHeader": "Nice"}, ["ReviewHeader", "ReviewBody"]),
        ({"verified_reviews": GOOD, "feedback": "1"}, "verified_reviews"),
        ({"product_title": "A kettle", "description": LONG, "review": GOOD}, "review"),
        ({"title": "Kettle", "review_title": "Nice", "text": GOOD}, ["review_title", "text"]),
        ({"Bewertung": "5", "Überschrift": "Gut", "Bewertungstext": GOOD}, ["Überschrift", "Bewertungstext"]),
        ({"Reseña": GOOD, "Respuesta": LONG}, "Reseña"),
        ({"product name": LONG, "What did you think?": GOOD}, "What did you think?"),
        ({"id": "a1", "summary": GOOD}, "summary"),
        ({"id": "a1", "text": GOOD}, None),
    ],
)
def test_choice_of_columns(load, columns, expected):
    assert load(table([columns, columns.values()]))[0].get("pol_text_field") == expected


def test_a_title_that_repeats_is_the_products(load, reviews):
    records = load(table([["title", "review"]] + [["The Big Book", review["text"]] for review in reviews[:20]]))
    assert records[0]["pol_text_field"] == "review"


@pytest.mark.parametrize(
    ("data", "flags", "status", "words"),
    [
        (table([["first", "second"], [GOOD, BAD]]), "", 1, ['"first" or "second"', "--text-field"]),
        (table([["review", "review"], [GOOD, BAD]]), "", 1, ['"review" or "review_2"']),
        (table([["id", "Owner response"], ["1", LONG]]), "", 1, ["no column", "Owner response"]),
        (table(), "--text-field body", 1, ['"body"', "id, stars, review"]),
        (table(), "--text-field titel --text-field review", 1, ['"titel"']),
        (table(), "--encoding klingon", 2, ["klingon"]),
        (table(), "--delimiter ';;'", 2, ["--delimiter"]),
    ],
)
def test_stops_and_tells_the_next_command(data, flags, status, words):
    result = run(f"pol-import {flags}", data.encode())
    result.assert_fails(status, *words)
    assert "pol_error" in read_jsonl(result.out)[-1]


def test_named_fields_encoding_and_delimiter():
    data = "Pros#Cons\nхорошо#плохо\n".encode("cp1251")
    result = run("pol-import --text-field pros --text-field Cons --encoding cp1251 --delimiter '#'", data)
    assert result.records == [{"Pros": "хорошо", "Cons": "плохо", "pol_text_field": ["Pros", "Cons"]}]


def test_blank_and_repeated_headers_and_extra_cells(load):
    records = load(",x,x,x_2,text\n0,a,b,c,fine\n1,d,e,f,good, but slow,7\n2,g\n")
    assert records == [
        {"column_1": "0", "x": "a", "x_3": "b", "x_2": "c", "text": "fine"},
        {"column_1": "1", "x": "d", "x_3": "e", "x_2": "f", "text": "good", "column_6": " but slow", "column_7": "7"},
        {"column_1": "2", "x": "g"},
    ]
    assert "in.csv:3: 2 rows without 5 cells" in load.warnings[0]


def test_no_header(load):
    assert [record["column_1"] for record in load(f"{GOOD}\t1\n{BAD}\t0\n", "in.txt")] == [GOOD, BAD]


def test_one_column_keeps_its_commas(load):
    records = load('Review\nGood, but slow\n"Two\nlines, ""quoted"""\nFine, I think\n')
    assert [record["Review"] for record in records] == ["Good, but slow", 'Two\nlines, "quoted"', "Fine, I think"]


def test_quotes_in_tsv_may_be_text(load):
    texts = ['"Great" is not the word', '"Never again', "fine", 'about 5"']
    data = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [record["text"] for record in load(data, "in.tsv")] == texts


@pytest.mark.parametrize(
    "texts",
    [
        [GOOD, "Bad, very bad", '"Fine", he said'],
        ["It cost 1,000 dollars"],
        ["[Update] it broke", "{sigh}"],
        ["👍", "10/10"],
    ],
)
def test_lines_of_text(load, texts):
    assert load("\r\n\r\n".join(texts), "in.txt") == [{"text": text} for text in texts]


@pytest.mark.parametrize("name", ["in.csv", "download"])
@pytest.mark.parametrize(
    ("data", "place"),
    [
        pytest.param('id,text\n1,ok\n2,"open\n3,fine\n', ":3: a quote", id="never closed"),
        pytest.param('id,text\n1,"open\n2,fine\n3,"good, really"\n', ":2: a quote", id="closed by the next opening"),
        pytest.param('k,zz\n1,"it is open\n2,fine\n', ":2: a quote", id="unknown header"),
        pytest.param("id,text,stars\n1,good,5\n2,ba", ":3: the last row", id="cut in a row"),
        pytest.param('[{"text": "a"},\n{"text": "b"}', ":2: the JSON is cut off", id="array cut after an item"),
        pytest.param('[{"text": "a"},\n{"text": "b', ":2: broken or cut-off", id="array cut in an item"),
        pytest.param('[{"text": "a"},\n3]', ":2: ", id="a number for an item"),
        pytest.param('[{"a":' + "[" * 5000 + "]" * 5000 + "}]", "nested more than", id="deep"),
        pytest.param('[{"a":' + "[" * 500_000, "nested more than", id="deeper than the stack"),
        pytest.param("id,text\n1,café ééé\n".encode() + b"2,\xff\n", ":3: not utf-8", id="damaged UTF-8"),
        pytest.param(workbook(Data=ROWS)[:900], "cut off", id="cut xlsx"),
        pytest.param("<!DOCTYPE html>\n<p>Log in", "web page", id="failed download"),
        pytest.param(table().encode("ascii", "ignore").decode().encode("utf-16-le"), "--encoding", id="no BOM"),
    ],
)
def test_broken_files_are_refused(load, name, data, place):
    with pytest.raises(InputError, match=place):
        load(data, name)


@pytest.mark.parametrize(
    "data", [b'{"text": "cut', b'xt": "cut"}\n{"text": "good"}\n', b'the end", "id": 3}\n', b"{'text': 'Python'}\n"]
)
def test_broken_jsonl_is_not_read_as_text(data):
    run("pol-import", data).assert_fails(1, "<stdin>:1:")


def test_jsonl_with_text_is_left_alone():
    data = b'{"name":"Al B","text":"good","n":1.10}\n{"stars":4}\n'
    assert run("pol-import", data).out == data


def test_a_review_with_a_list_is_no_wrapper(load):
    record = {"review": "Bad", "photos": [{"caption": "the box that it came in"}]}
    assert load(jsonl([record]), "in.jsonl") == [record | {"pol_text_field": "review"}]


def test_named_field_overrules_an_earlier_note():
    record = {"a": "x", "b": "y", "pol_text_field": "a", "pol_tokens": ["x"]}
    assert run("pol-import --text-field b", [record]).records == [{"a": "x", "b": "y", "pol_text_field": "b"}]


def test_bad_jsonl_lines_keep_their_number_and_bytes(tmp_path):
    bad = b'{"review": oops}\n'
    data = jsonl([{"review": GOOD}]) + b"\n" + bad + jsonl([{"review": BAD}])
    run("pol-import", data).assert_fails(1, "<stdin>:3:")
    assert run("pol-import --skip-bad bad", data, cwd=tmp_path).column("pol_text_field") == ["review"] * 2
    assert (tmp_path / "bad").read_bytes() == bad


@pytest.mark.parametrize("before", [[], [{"review": GOOD}]])
def test_upstream_failure_is_passed_on(before):
    run("pol-import", [*before, {"pol_error": "disk full"}]).assert_fails(1, "disk full")


def test_json_values_stay_as_spelled():
    result = run("pol-import", b'[{"text": "a\\ud83d", "id": 12345678901234567890123, "x": 1.10, "y": NaN}, "b"]')
    assert result.out == b'{"text":"a\\ud83d","id":12345678901234567890123,"x":1.10,"y":null}\n{"text":"b"}\n'


def test_xlsx_keeps_its_types(load):
    day, moment = datetime.date(2024, 1, 31), datetime.datetime(2024, 1, 31, 9, 30)
    data = workbook(Data=[[*"abcdef", "text"], [5, 4.5, True, day, moment, None, "one\r\ntwo"]])
    expected = {"a": 5, "b": 4.5, "c": True, "d": "2024-01-31", "e": "2024-01-31T09:30:00", "f": None}
    assert json.dumps(load(data, "in.xlsx")) == json.dumps([expected | {"text": "one\r\ntwo"}])


def test_folder(tmp_path):
    for name, data in {"pos/b.txt": GOOD, "neg/a.TXT": BAD + "\n", "c.txt": "", ".git/d.txt": "x", "e.png": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(data, encoding="cp1252")
    result = run("pol-import .", cwd=tmp_path)
    assert result.records == [
        {"file": "c.txt", "folder": None, "text": ""},
        {"file": "neg/a.TXT", "folder": "neg", "text": BAD + "\n"},
        {"file": "pos/b.txt", "folder": "pos", "text": GOOD},
    ]
    assert "left out 1" in result.err


@pytest.mark.parametrize("form", ["csv", "json"])
def test_large_files_come_in_blocks_with_their_line_numbers(load, form):
    texts = ["plain words\n" * 300] * 1400 + ["long " * 100_000, "café"]  # the only accent comes last
    records = [{"id": f"r{number}", "text": text} for number, text in enumerate(texts)]
    data = table([["id", "text"], *(record.values() for record in records)])
    data = data if form == "csv" else json.dumps(records, indent=1, ensure_ascii=False)
    assert load(data.encode("cp1252"), f"in.{form}") == records
    pieces = list(Importer().read([load.path]))
    assert len(pieces) > 2
    assert parse(pieces[-1]).lines[-1] == {"csv": 2 + 1400 * 301 + 1, "json": 2 + 1401 * 4}[form]


def test_jsonl_is_answered_before_the_input_ends():
    with subprocess.Popen(["pol-import", "-q"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as job:
        os.write(job.stdin.fileno(), jsonl(["good"]))
        first = subprocess.run(["head", "-n1"], stdin=job.stdout, capture_output=True, timeout=60, check=True)
    assert read_jsonl(first.stdout) == [{"text": "good"}]


def test_empty_input():
    assert run("pol-import").records == []


@pytest.mark.parametrize(
    "content",
    ["zorp,2,,-3\n", 'term;value;tags;negated\nzorp;"2,0";;-3\n', "Negated\tnote\tValue\tTerm\n-3\tmine\t2\tzorp\n"],
)
def test_a_lexicon_saved_by_a_spreadsheet(tmp_path, content):
    (tmp_path / "saved.csv").write_text(content)
    (tmp_path / "plain.tsv").write_text("zorp\t2\t\t-3\n")
    saved, plain = (run(f"pol-score --lexicon {n}", ["zorp", "not zorp"], tmp_path) for n in ("saved.csv", "plain.tsv"))
    assert saved.records == plain.records
    assert saved.column("pol_label") == ["positive", "negative"]


@pytest.mark.parametrize("text", ["Fine, in our 2-story, 2,300, home\nOverall, it works", "Rated\n1,good,5\n2,bad,3"])
def test_a_cell_whose_lines_look_like_rows_is_one_cell(load, text):
    data = f'id,text,stars\n1,"{text}",4\n2,Bad,1\n'
    assert [record["text"] for record in load(data.encode(), "in.csv")] == [text, "Bad"]
