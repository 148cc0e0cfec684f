"""Exports in the shapes that people have them. tests/data/files/expected.tsv has the right readings."""

import bz2
import io
import json
import zipfile

import openpyxl
import pytest
from shell import DATA, REVIEWS, jsonl, run
from tables import BAD, GOOD, LONG, ROWS, table, workbook

import polcli

FILES = DATA / "files"
EXPECTED = [line.split("\t") for line in (FILES / "expected.tsv").read_text().splitlines()[1:]]
READ = [row for row in EXPECTED if row[0] != "reviews.tar.gz"]


@pytest.mark.parametrize("row", READ, ids=lambda row: row[0])
def test_each_case_has_its_right_reading(row):
    name, count, fields, note = [*row, ""][:4]
    records = run(f"pol-label '{FILES / name}'").records
    labels, noted = [record["pol_label"] for record in records], records[0].get("pol_text_field", "text")
    assert len(records) == int(count) and None not in labels
    if name != "field-renamed-midway.jsonl":
        assert ([noted] if isinstance(noted, str) else noted) == fields.partition(", in ")[0].split(", ")
    if set(note.split()) <= {"positive", "negative"}:
        assert labels[: len(note.split())] == note.split()
    if note.startswith("its gold") and "gold" in records[0]:
        assert polcli.evaluate(records)["accuracy"] > 0.9
    if note.startswith("positive and negative in turn"):
        assert labels == ["positive", "negative"] * (len(labels) // 2)
    if note.startswith("all negative"):
        assert set(labels) == {"negative"}


def test_odd_cells_of_workbooks():
    assert ord(polcli.import_reviews(FILES / "escaped-emoji.xlsx")[0]["review"][-1]) > 0xFFFF
    result = run(f"pol-import -q '{FILES}/text-stored-as-formula.xlsx'")
    assert result.column("review")[1:] == ["=) love it, works great", "=( broke after a day"]
    assert "B3" in result.err


def test_a_tar_is_refused():
    run(f"pol-import '{FILES}/reviews.tar.gz'").assert_fails(1, "a tar archive")


@pytest.mark.parametrize("command", ["tag", "split", "score", "ppr", "aspects", "audit", "graph", "predict --model {}"])
def test_every_command_reads_what_pol_label_reads(trained, command):
    command, path = f"pol-{command.format(trained[1])}", FILES / "reviews.xls"
    assert run(f"{command} '{path}'").out == run(f"pol-import '{path}' | {command}").out != b""


def test_labelled_tables_are_read_too(trained, tmp_path):
    polcli.export(trained[0], tmp_path / "out.xlsx")
    for command in ("pol-eval", "pol-report --json", "pol-explain"):
        assert run(f"{command} out.xlsx", cwd=tmp_path).records == run(command, trained[0]).records


def test_a_model_keeps_to_the_column_that_it_was_given(tmp_path):
    (tmp_path / "in.csv").write_text(table([["first", "second"], [GOOD, BAD]]))
    script = "pol-label -q in.csv --text-field second --save-model m > /dev/null && pol-predict --model m in.csv"
    assert run(script, cwd=tmp_path).column("pol_label") == ["negative"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Description", "What happened?"], "What happened?"),
        (["Notes", "Q7"], "Q7"),
        (["Product details", "Response"], "Response"),
        (["message", "Hotel review"], "Hotel review"),
        (["Comments", "Q7"], None),
    ],
)
def test_a_column_with_no_first_hand_opinion_is_no_review(load, reviews, names, expected):
    rows = [
        [f"Model {n} is a beautiful and reliable appliance for every kitchen.", r["text"]]
        for n, r in enumerate(reviews[:40])
    ]
    if expected:
        assert load(table([names, *rows]))[0]["pol_text_field"] == expected
    else:
        with pytest.raises(polcli.InputError, match="could be the review"):
            load(table([names, *rows]))


@pytest.mark.parametrize(
    ("pros", "cons", "expected"),
    [
        ("", "Nothing", "positive"),
        ("The location", "", "positive"),
        ("", "The location", "negative"),
        ("None that I can think of", "Pay", "negative"),
        ("Cheap", "Nothing works", "negative"),
        ("The view", "Nothing, it was all lovely", "positive"),
        ("Location", "Friendlier staff and a clean bathroom", "negative"),
        ("N/A", "N/A", None),
    ],
)
def test_pros_and_cons_are_read_as_such(pros, cons, expected):
    fields = ["What did you like?", "What did you not like?"]
    records = [dict(zip(fields, (pros, cons), strict=True))]
    for given in (records, polcli.tag(records, text_field=fields)):
        (record,) = polcli.score(given, text_field=fields, explain=True)
        assert record["pol_label"] == expected
        assert sum(item["weight"] for item in record["pol_evidence"]) == pytest.approx(record["pol_score"], abs=1e-3)


def test_a_topic_under_pros_is_praised():
    (record,) = run("pol-aspects", [{"pros": "The location", "cons": "The bed and the breakfast"}]).records
    found = [
        (item["field"], record[item["field"]][item["start"] : item["end"]], item["label"])
        for item in record["pol_aspects"]
    ]
    assert found == [("pros", "location", "positive"), ("cons", "bed", "negative"), ("cons", "breakfast", "negative")]


def test_a_dotted_path_names_nested_text():
    records = [{"a": {"b": {"c": "Good. Bad."}, "n": 1}, "text": "no"}, {"a": None}, {"a.b.c": "Awful."}]
    assert run("pol-score --text-field a.b.c", records).column("pol_label") == ["negative", None, "negative"]
    for sentences in (run("pol-split --text-field a.b.c", records).records, polcli.split(records, text_field="a.b.c")):
        assert [record["a"] for record in sentences[:2]] == [{"b": {"c": text}, "n": 1} for text in ("Good.", "Bad.")]


A, B = {"id": "a", "review": GOOD}, {"id": "b", "review": BAD}


@pytest.mark.parametrize(
    "data",
    [
        json.dumps({"errors": [{"message": "One of the pages could not be found"}], "data": {"items": [A, B]}}),
        json.dumps({"r1": {"review": GOOD}, "r2": {"review": BAD}}),
        json.dumps({"featured": {"body": LONG}, "reviews": [A, B]}),
        json.dumps({"places": [{"displayName": {"text": "Corner Café"}, "reviews": [A, B]}]}),
        json.dumps({"id": ["a", "b"], "review": [GOOD, BAD]}),
        json.dumps({"id": {"0": "a", "1": "b"}, "review": {"0": GOOD, "1": BAD}}),
        json.dumps({"columns": ["id", "review"], "index": [0, 1], "data": [["a", GOOD], ["b", BAD]]}),
        json.dumps({"positive": [A], "critical": [B]}, indent=1),
        json.dumps({"top_reviews": [A], "reviews": [A, B]}),
        jsonl([{"page": 1, "reviews": [A]}, {"page": 2, "reviews": []}, {"page": 3, "reviews": [B]}]),
        json.dumps([{"name": "Kettle", "description": LONG, "reviews": [A]}, {"name": "Pan", "reviews": [B]}]),
        json.dumps({"products": [{"name": "Kettle", "reviews": [A]}, {"name": "Pan", "reviews": [B]}]}),
    ],
)
def test_reviews_are_found_inside_a_reply(load, data):
    assert [record["review"] for record in load(data, "in.json")] == [GOOD, BAD]


def typed_answer(question, value):
    kind = "text" if isinstance(value, str) else "number"
    return {"field": {"id": question[::-1], "ref": question}, "type": kind, kind: value}


@pytest.mark.parametrize("answer", [typed_answer, lambda question, value: {"question": question, "answer": value}])
@pytest.mark.parametrize("wrap", [jsonl, json.dumps, lambda responses: json.dumps({"total": 20, "items": responses})])
def test_a_survey_gives_a_record_for_each_response(load, reviews, answer, wrap):
    rows = [{"Who are you?": f"Guest {n}", "score": n % 5, "Why?": r["text"]} for n, r in enumerate(reviews[:20])]
    responses = [{"token": n, "answers": [answer(*pair) for pair in row.items()]} for n, row in enumerate(rows)]
    expected = [{"token": n, **row, "pol_text_field": "Why?"} for n, row in enumerate(rows)]
    *found, blank = load(wrap([*responses, {"token": 20, "answers": None}]), "in.json")
    assert found == expected and blank["token"] == 20


def test_a_skipped_question_is_an_empty_cell(load):
    responses = [{"answers": [{"question": "Name"}, {"question": "Review", "answer": text}]} for text in (GOOD, BAD)]
    assert [(row["Name"], row["Review"]) for row in load(jsonl(responses), "in.json")] == [(None, GOOD), (None, BAD)]


def test_many_answers_to_one_question_stay_many_records(load):
    answers = [{"question": "Why?", "text": text} for text in (GOOD, BAD)]
    forms = [{"form": name, "answers": answers} for name in "ab"]
    assert [record["text"] for record in load(json.dumps(forms), "in.json")] == [GOOD, BAD] * 2


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_what_is_left_out_is_named_even_under_quiet(load):
    sheets = {
        "May": ROWS[:2],
        "June": [["ID", "Comment", "extra"], ["8", BAD, "x"]],
        "Sums": [["shop", "reviews"], ["A", 2]],
    }
    records = load(workbook(**sheets), "in.xlsx")
    assert [(record["id"], record["pol_text_field"]) for record in records] == [("007", "review"), ("8", "Comment")]
    run(f"pol-import -q '{load.path}'").assert_fails(0, "left out", "Sums")
    members = {"a.csv": table(), "b/c.xlsx": workbook(Data=ROWS), "README.txt": "Hi", "__MACOSX/._a.csv": "\0"}
    assert len(load(zipped(**members), "in.zip")) == 4
    assert [warning.endswith("README.txt.") for warning in load.warnings] == [True]


@pytest.mark.parametrize(("name", "count"), [("Summary", 2), ("Übersicht 2026", 2), ("Shop", 3)])
def test_a_comment_on_the_figures_is_no_review(load, name, count):
    sheets = {"Reviews": ROWS, name: [["Metric", "Value", "Comment"], ["Total", 2, "Up"]]}
    assert len(load(workbook(**sheets), "in.xlsx")) == count
    assert len(load(workbook(**sheets | {"Reviews": ROWS[:1]}), "in.xlsx")) == count - 2
    assert len(load(workbook(**{"Reviews": ROWS, name: ROWS}), "in.xlsx")) == 4
    assert (
        len(load(workbook(**{"Reviews": ROWS, name: [["Comment"], ["Mine broke, I want my money"]]}), "in.xlsx")) == 3
    )


def test_other_containers(load):
    assert [record["text"] for record in load(zipped(**{"n/a.txt": BAD, "p/b.txt": GOOD}), "in.zip")] == [BAD, GOOD]
    assert len(load(bz2.compress(REVIEWS.read_bytes()), "in.jsonl.bz2")) == 400
    row = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(row.format(text) + "</table:table-row>" for text in ("review", GOOD))
    content = f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
    ods = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    assert [record["review"] for record in load(zipped(**ods, **{"content.xml": content}), "in.ods")] == [GOOD]


@pytest.mark.parametrize("name", ["reviews.zip", "reviews.xls", "reviews.parquet", "strict-open-xml.xlsx"])
def test_a_container_that_is_cut_off_gets_one_line(name):
    run("pol-import", (FILES / name).read_bytes()[:3000]).assert_fails(1, "cut off")


def test_the_limit_holds_for_a_cell_and_beside_our_own_fields(load):
    with zipfile.ZipFile(io.BytesIO(workbook(Data=ROWS))) as archive:
        parts = {name: archive.read(name).replace(GOOD.encode(), b"a" * (40 << 20)) for name in archive.namelist()}
    with pytest.raises(polcli.InputError, match="a cell of more than 16 MB"):
        load(zipped(**parts), "in.xlsx")
    for ours in ({"pol_label": None}, {"pol_tokens": ["a"]}):
        run("pol-score", [ours | {"text": "a " * (9 << 20)}]).assert_fails(1, "16 MB")


def test_a_stray_cell_far_away_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "review", "x"
    book.save(tmp_path / "in.xlsx")
    run("pol-import in.xlsx", cwd=tmp_path).assert_fails(1, "far from the rest")


def test_what_is_no_review_is_not_read_as_one(load, reviews):
    products = table([["sku", "description"], *([n, f"Model {n} is a fine steel kettle"] for n in range(9))])
    assert len(load(zipped(**{"products.csv": products, "reviews.csv": table()}), "in.zip")) == 2
    assert "products.csv" in load.warnings[0]
    survey = [["Id", "Q1"], ["Response ID", "Why?"], ['{"ImportId":"a"}', '{"ImportId":"b"}'], ["1", GOOD]]
    assert [record["Q1"] for record in load(table(survey))] == [GOOD]
    comments = [{"userComment": {"text": GOOD}}, {"developerComment": {"text": LONG}}]
    reply = {"reviews": [{"reviewId": own, "comments": comments} for own in "ab"]}
    assert [record["reviewId"] for record in load(json.dumps(reply), "in.json")] == ["a", "b"]
    with pytest.raises(polcli.InputError, match="server's error"):
        load(json.dumps({"error": {"code": 401, "message": "Your token has expired, please log in"}}), "in.json")
    with pytest.raises(polcli.InputError, match="could be the review"):
        load(
            table(
                [
                    ["Why?", "Comments"],
                    *([r["text"], BAD + str(n) if n < 4 else ""] for n, r in enumerate(reviews[:40])),
                ]
            )
        )


def test_a_list_beside_the_reviews_is_named(load):
    assert len(load(json.dumps({"reviews": [A, B], "questions": [{"text": "Is it steel?"}]}), "in.json")) == 2
    assert 'left out "questions"' in load.warnings[0]
