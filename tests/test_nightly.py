import csv
import json
import os
import sys

import pytest
from shell import BIN, DATA, jsonl, read_jsonl, run

import polcli

NIGHTLY = f"env -i '{BIN}/pol-nightly' 'in box' 'the state'"


@pytest.fixture
def shop(tmp_path, reviews):
    (tmp_path / "in box").mkdir()
    (tmp_path / "in box" / "day one.jsonl").write_bytes(jsonl(reviews[:200]))
    return tmp_path


def labelled_counts(shop):
    return sorted(len(read_jsonl(path.read_bytes())) for path in (shop / "the state" / "labelled").iterdir())


def assert_silent(result):
    assert (result.status, result.out, result.err) == (0, b"", "")


def test_two_copies_at_once_then_a_new_file_then_nothing(shop):
    model = shop / "the state" / "model"
    assert_silent(run(f"{NIGHTLY} & first=$!; {NIGHTLY} && wait $first", cwd=shop))
    first = model.read_bytes()
    (shop / "in box" / "-day $(two).csv").write_text('id,review\n1,"A superb kettle, and it pours well"\n')
    assert_silent(run(NIGHTLY, cwd=shop))
    assert labelled_counts(shop) == [1, 200]
    assert model.read_bytes() != first
    written = model.stat().st_mtime_ns
    assert_silent(run(NIGHTLY, cwd=shop))
    assert model.stat().st_mtime_ns == written


def test_a_bad_file_keeps_the_model_until_it_is_gone(shop, reviews):
    model = shop / "the state" / "model"
    assert_silent(run(NIGHTLY, cwd=shop))
    first = model.read_bytes()
    (shop / "in box" / "day one.jsonl").write_bytes(jsonl(reviews[200:300]))
    (shop / "in box" / "bad.jsonl").write_bytes(jsonl(reviews[300:])[:-20])
    run(NIGHTLY, cwd=shop).assert_fails(1, "bad.jsonl:100")
    assert (model.read_bytes(), labelled_counts(shop)) == (first, [100, 200])
    (shop / "in box" / "bad.jsonl").unlink()
    assert_silent(run(NIGHTLY, cwd=shop))
    assert model.read_bytes() != first
    assert sorted(path.name for path in model.parent.iterdir()) == ["labelled", "ledger", "lock", "model"]


def test_an_export_that_grew_is_counted_once(shop, reviews):
    assert_silent(run(NIGHTLY, cwd=shop))
    (shop / "in box" / "day one.jsonl").write_bytes(jsonl(reviews[:210]))
    assert_silent(run(NIGHTLY, cwd=shop))
    assert labelled_counts(shop) == [10, 200]
    (shop / "in box" / "2024").mkdir()
    run(NIGHTLY, cwd=shop).assert_fails(1, "2024", "not read")


def held(shop):
    return [record for path in (shop / "the state" / "labelled").iterdir() for record in read_jsonl(path.read_bytes())]


def night(shop, files, **options):
    """Writes these lists of records as CSV, runs, and gives the labelled texts."""
    (shop / "in box").mkdir(exist_ok=True)
    for name, records in files.items():
        with (shop / "in box" / name).open("w", newline="") as file:
            csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    assert polcli.nightly(shop / "in box", shop / "the state", **options) == []
    return sorted(record["text"] for record in held(shop))


def texts(records):
    return sorted(record["text"] for record in records)


@pytest.mark.parametrize("columns", [("id", "text"), ("date", "text"), ("text",)])
def test_overlaps_edits_and_a_half_written_file_count_once(tmp_path, reviews, columns):
    rows = [{name: record[name] for name in columns} for record in reviews[:110]]
    assert night(tmp_path, {"a.csv": [*rows[:59], rows[59] | {"text": rows[59]["text"][:20]}]})
    assert night(tmp_path, {"a.csv": rows[:100]}) == texts(rows[:100])
    assert night(tmp_path, {"b.csv": rows[50:]}) == texts(rows)
    rows[3] = rows[3] | {"text": "On second thoughts it is awful."}
    assert night(tmp_path, {"a.csv": rows[:100]}) == texts(rows)
    assert night(tmp_path, {"a.csv": rows[20:105]}) == texts(rows)


def test_different_customers_stay_different(tmp_path, reviews):
    one, two = ([{"text": text} for text in ("Great", "Great", record["text"])] for record in reviews[:2])
    assert night(tmp_path, {"a.csv": one}) == texts(one)
    assert night(tmp_path, {"b.csv": two}) == night(tmp_path, {"both.csv": one + two}) == texts(one + two)


@pytest.mark.parametrize("id_of", [lambda place: place + 1, lambda place: "kettle"], ids=["row numbers", "a product's"])
def test_an_id_that_is_not_the_reviews_loses_none(tmp_path, reviews, id_of):
    one, two = ([{"id": id_of(n), "text": r["text"]} for n, r in enumerate(reviews[at : at + 9])] for at in (0, 9))
    night(tmp_path, {"today.csv": one})
    assert night(tmp_path, {"today.csv": two}) == night(tmp_path, {"again.csv": two}) == texts(reviews[:18])


def test_litter_is_passed_over_and_a_file_that_cannot_be_labelled_does_no_lasting_harm(shop):
    for name in ("README.txt", "b.csv.part", "~$c.xlsx", ".d.csv"):
        (shop / "in box" / name).write_text("review\nNot a review\n")
    (shop / "in box" / "bad.jsonl").write_bytes(jsonl(["good", {"text": ["a list"]}]))
    run(NIGHTLY, cwd=shop).assert_fails(1, "bad.jsonl:2")
    (shop / "in box" / "bad.jsonl").write_bytes(jsonl(["good", "mended"]))
    assert_silent(run(NIGHTLY, cwd=shop))
    assert labelled_counts(shop) == [2, 200]


def test_options_and_verdicts_are_used_and_a_change_redoes_the_work(shop, reviews):
    command = f"{NIGHTLY} --verdicts 'in box/v.jsonl' --report report.json --by product"
    for count in (1, 2):
        (shop / "in box" / "v.jsonl").write_bytes(jsonl(r | {"pol_verdict": "mixed"} for r in reviews[:count]))
        assert_silent(run(command, cwd=shop))
        assert [record["id"] for record in held(shop) if record["pol_label"] == "mixed"] == ["r001", "r002"][:count]
        assert json.loads((shop / "report.json").read_text())["mixed"] == count
    (shop / "in box" / "day one.jsonl").unlink()
    assert_silent(run(f"{command} --three-way", cwd=shop))
    assert json.loads((shop / "report.json").read_text())["mixed"] > 10
    assert len(held(shop)) == 200


def test_unlike_reviews_get_a_warning(shop):
    assert_silent(run(NIGHTLY, cwd=shop))
    (shop / "in box" / "other.jsonl").write_bytes((DATA / "medicines.jsonl").read_bytes())
    run(f"{NIGHTLY} --quiet", cwd=shop).assert_fails(0, "unlike")


KILLER = """
import os, sys, polcli, polcli.inbox.labelling, polcli.reporting.figures
def run_until(stop):
    steps = 0
    def count(frame, event, argument):
        nonlocal steps
        is_ours = frame.f_code.co_filename.endswith(("ledger.py", "atomic.py"))
        if event == "c_return" and is_ours and argument.__name__ in ("execute", "executemany", "fsync"):
            steps += 1
            if steps == stop:
                os.kill(os.getpid(), 9)
    sys.setprofile(count)
    polcli.nightly("in box", "the state")
polcli.label(["good"])
import shutil, glob, json
for stop in range(1, 1000):
    shutil.rmtree("the state")
    shutil.copytree("before", "the state")
    if not (child := os.fork()):
        run_until(stop)
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    read = lambda: [json.loads(line) for path in sorted(glob.glob("the state/labelled/*")) for line in open(path)]
    ids = [record["id"] for record in read()]
    polcli.nightly("in box", "the state")
    print(json.dumps({"twice": len(ids) - len(set(ids)), "records": read(), "files": sorted(os.listdir("the state"))}))
    if not status:
        break
"""


def test_a_kill_at_any_step_is_made_good_by_the_next_run(tmp_path, reviews):
    night(tmp_path, {"a.csv": reviews[:60]})
    changed = [reviews[0] | {"text": "Awful after all."}, reviews[60]]
    (tmp_path / "in box" / "b.jsonl").write_bytes(jsonl(changed))
    *killed, whole = run(f"cp -r 'the state' before && '{sys.executable}' -", KILLER.encode(), tmp_path).records
    assert texts(whole["records"]) == texts(reviews[1:60] + changed)
    assert len(killed) > 20 and all(result == whole for result in killed)


def test_reading_a_file_again_undoes_no_later_edit(tmp_path, reviews):
    edit = reviews[0] | {"text": "Awful after all."}
    night(tmp_path, {"a.csv": reviews[:5]})
    night(tmp_path, {"b.csv": [edit]})
    (tmp_path / "in box" / "b.csv").unlink()
    assert night(tmp_path, {}, encoding="utf-8") == texts([edit, *reviews[1:5]])


@pytest.mark.parametrize(
    ("ids", "starts"),
    [
        pytest.param(range(1, 21), (0, 10, 20), id="row numbers, overlapping"),
        pytest.param(range(20, 0, -1), (0, 20), id="row numbers, descending"),
        pytest.param(range(101, 121), (0, 20), id="two shops"),
        pytest.param([*range(15), *range(5)], (0,), id="products"),
        pytest.param([*range(18), "N/A", "N/A"], (0,), id="missing"),
    ],
)
def test_misleading_ids_lose_and_double_nothing(tmp_path, reviews, ids, starts):
    for start in starts:
        rows = [{"id": own, "text": record["text"]} for own, record in zip(ids, reviews[start:], strict=False)]
        assert night(tmp_path, {f"{start}.csv": rows}) == texts(reviews[: start + 20])


def test_with_no_id_votes_and_new_columns_make_no_new_review_and_rows_that_leave_stay(tmp_path, reviews):
    rows = [{"text": record["text"], "votes": 0} for record in reviews[:25]]
    night(tmp_path, {"a.csv": rows[:20]})
    assert night(tmp_path, {"a.csv": rows[:15] + rows[20:]}) == texts(rows)
    assert night(tmp_path, {"b.csv": [row | {"votes": 3, "shop": "north"} for row in rows]}) == texts(rows)


def test_a_late_old_export_undoes_no_edit_and_a_lost_ledger_is_made_again(tmp_path, reviews):
    night(tmp_path, {"new.csv": reviews[:5]})
    (old := tmp_path / "in box" / "old.jsonl").write_bytes(jsonl([reviews[0] | {"text": "Great at first."}]))
    os.utime(old, (1, 1))
    assert night(tmp_path, {}) == texts(reviews[:5])
    (tmp_path / "the state" / "ledger").unlink()
    assert night(tmp_path, {"new.csv": reviews[2:6]}) == texts(reviews[:6])
