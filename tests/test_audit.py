"""pol-audit, and --verdicts."""

import csv
import json
import os
import pty
import select
import signal
import subprocess
import termios

import openpyxl
import pandas as pd
import pytest
from shell import BIN, REVIEWS, jsonl, read_jsonl, run

import polcli

OPPOSITE = {"positive": "negative", "negative": "positive"}


@pytest.fixture
def folder(tmp_path, trained):
    (tmp_path / "labelled").write_bytes(jsonl(trained[0]))
    return tmp_path


@pytest.fixture(scope="module")
def sample(trained):
    return run("pol-audit", trained[0]).records


def filled(sample):
    return [record | {"pol_verdict": record["gold"]} for record in sample]


def ids(records):
    return [record["id"] for record in records]


def test_the_sample_shows_no_label_and_depends_on_the_seed_alone(sample, trained, reviews):
    assert len(set(ids(sample))) == 100
    assert {name for record in sample for name in record} == {*reviews[0], "pol_lang", "pol_chance", "pol_verdict"}
    assert all(record["pol_verdict"] is None and 0 < record["pol_chance"] <= 1 for record in sample)
    assert run("pol-audit", trained[0][::-1]).records == sample
    assert run("pol-audit", reviews).records == sample == polcli.audit(trained[0])
    assert ids(polcli.audit(pd.DataFrame(trained[0])).to_dict("records")) == ids(sample)
    assert set(ids(polcli.audit(trained[0], seed=1))) != set(ids(sample))
    assert set(ids(sample)) < set(ids(polcli.audit(trained[0], size=150)))


def test_a_small_collection_is_drawn_whole_but_for_its_blanks():
    assert run("pol-score | pol-audit", ["Good.", " ", "Bad.", "Blue."]).column("pol_chance") == [1, 1, 1]
    run("pol-audit").assert_fails(1, "empty")


def test_verdicts_stand_and_give_the_same_estimates_everywhere(sample, folder, reviews):
    verdicts = [r | {"pol_verdict": OPPOSITE[r["gold"]]} for r in sample[:3]] + filled(sample[3:])
    verdicts[3]["pol_verdict"], verdicts[4]["pol_verdict"] = "mixed", "skip"
    (folder / "v").write_bytes(jsonl(verdicts))
    result = run(f"pol-label '{REVIEWS}' --verdicts v --save-model m | tee checked", cwd=folder)
    kept = {record["id"]: record["pol_verdict"] for record in verdicts if record["pol_verdict"] != "skip"}
    for script in ("cat checked", "pol-predict --model m checked", "pol-score labelled | pol-train --verdicts v"):
        assert {r["id"]: r["pol_label"] for r in run(script, cwd=folder).records if r["id"] in kept} == kept
    (report,) = run("pol-report --json checked", cwd=folder).records
    assert f"accuracy of {report['estimated_accuracy']['accuracy']:.1%}" in result.err
    assert (report["verdicts"]["checked"], report["verdicts"]["drawn"]) == (99, 100)
    assert polcli.label(reviews, verdicts=folder / "v").records == result.records
    assert not run("pol-eval checked", cwd=folder).records[0]["three_way"]
    page = run("pol-report --verdicts v --by product labelled", cwd=folder).out.decode()
    assert all(words in page for words in ("labels are right", "would halve", "for comparing them"))


def test_verdicts_correct_a_wrong_share_and_move_the_threshold(tmp_path):
    """These reviewers say "fine" of what they dislike."""
    texts = [
        f"{['Superb, I love', 'Awful, I hate', 'It is fine,'][n % 3]} item {chr(97 + n % 26) * (n // 26 + 2)}"
        for n in range(450)
    ]
    records = [{"text": text, "gold": "negative" if n % 3 else "positive"} for n, text in enumerate(texts)]
    before = polcli.label(records).records
    (tmp_path / "v").write_bytes(jsonl(filled(polcli.audit(before))))
    plain, corrected = polcli.report(before), polcli.report(before, verdicts=tmp_path / "v")
    assert (plain["negative_share"], plain["estimated_accuracy"]) == (pytest.approx(1 / 3, abs=0.01), None)
    assert corrected["interval"][0] < 2 / 3 < corrected["interval"][1] < 0.8
    after = polcli.label(records, verdicts=tmp_path / "v").records
    assert polcli.evaluate([record for record in after if "pol_verdict" not in record])["accuracy"] > 0.95


def test_corrections_stand_and_enter_no_estimate(folder, trained):
    rows = [{"review": record["text"], "pol_verdict": OPPOSITE[record["pol_label"]]} for record in trained[0][:20]]
    pd.DataFrame(rows).to_csv(folder / "fixes.csv", index=False)
    records = run("pol-label labelled --verdicts fixes.csv", cwd=folder).records
    assert [record["pol_label"] for record in records[:20]] == [row["pol_verdict"] for row in rows]
    report = polcli.report(records)
    assert (report["estimated_accuracy"], report["verdicts"]["drawn"]) == (None, 0)


def test_a_spreadsheet_has_a_list_and_comes_back_as_excel_saves_it(tmp_path, reviews):
    odd = ["=Awful lid, see A1", "Très bon 😀 and it works well", "Line one\nline two, bad", "-5 stars"]
    records = [{"id": n, "text": text} for n, text in enumerate(odd + [r["text"] for r in reviews[:20]])]
    run("pol-score | tee in | pol-audit | pol-export -o s.xlsx", records, tmp_path)
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    (choices,) = book.active.data_validations.dataValidation
    assert (choices.formula1, str(choices.sqref)[:3]) == ('"positive,negative,mixed,skip"', "E2:")
    for row in range(2, 26):
        book.active.cell(row, 5, "Negative ")
    book.save(tmp_path / "s.xlsx")
    with (tmp_path / "s.csv").open("w", encoding="cp1252", errors="replace", newline="") as file:
        header, *rows = book.active.values
        rows = [
            (n, "'" * (text[0] in "=-") + text.replace("\n", "\r\n"), lang, "1,00", v) for n, text, lang, _, v in rows
        ]
        csv.writer(file, delimiter=";").writerows([header, *rows])
    for name in ("s.xlsx", "s.csv"):
        result = run(f"pol-label -q in --verdicts {name}", cwd=tmp_path)
        assert (result.column("pol_label"), result.column("pol_chance"), result.err) == (
            ["negative"] * 24,
            [1] * 24,
            "",
        )


@pytest.mark.parametrize(
    ("rows", "status", "words"),
    [
        ("Good.,postive,", 1, ["v.csv:2", "postive"]),
        ("Good.,positive,0", 1, ["v.csv:2", "no probability"]),
        ("Good.,positive,\nGone.,negative,", 0, ["v.csv:3", "no review has this text"]),
        ("Good.,positive,\nGood.,negative,", 0, ["v.csv:3", "v.csv:2", "same text"]),
        ("Good.,,", 0, ["no verdict yet"]),
    ],
)
def test_a_bad_verdict_is_reported_even_under_quiet(tmp_path, rows, status, words):
    (tmp_path / "v.csv").write_text(f"text,pol_verdict,pol_chance\n{rows}\n")
    run("pol-label -q --verdicts v.csv", ["Good.", "Bad."], tmp_path).assert_fails(status, *words)


def test_a_file_with_no_verdicts_column_is_refused(folder):
    run("pol-report labelled --verdicts labelled", cwd=folder).assert_fails(1, 'no "pol_verdict" column')


def test_copies_share_a_verdict_and_count_once_in_the_estimate(tmp_path):
    given = [(0, "Good.", "negative"), (1, "Good.", "negative"), (4, "Ok.", "mixed"), (5, "Ok.", "negative")]
    rows = [{"id": n, "text": text, "pol_chance": 0.5, "pol_verdict": verdict} for n, text, verdict in given]
    (tmp_path / "v").write_bytes(jsonl(rows))
    records = [{"id": n, "text": "Good." if n < 4 else "Ok."} for n in range(7)]
    checked = run("pol-label --verdicts v", records, tmp_path).records
    found = [(record.get("pol_verdict"), record.get("pol_chance")) for record in checked]
    assert found == [("negative", 0.25)] * 4 + [("mixed", 0.5), ("negative", 0.5), (None, None)]
    assert polcli.report(checked)["verdicts"]["drawn"] == 3


def test_a_sample_is_extended_after_the_model_has_changed(sample, folder):
    (folder / "v").write_bytes(jsonl(filled(sample)))
    run("pol-label labelled --verdicts v > checked", cwd=folder)
    for script in ("pol-audit --size 160 checked", "pol-audit --size 160 labelled --verdicts v"):
        larger = run(script, cwd=folder).records
        assert (len(set(ids(larger))), set(ids(larger[:100]))) == (160, set(ids(sample)))
        assert [record["pol_verdict"] for record in larger] == [r["gold"] for r in larger[:100]] + [None] * 60
        assert sum(1 / record["pol_chance"] for record in larger) == pytest.approx(400, rel=0.25)


class Terminal:
    def __init__(self, script, folder):
        self.master, self.slave = pty.openpty()
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], self.slave)
        command = ["setsid", "--ctty", "bash", "-c", script.replace("pol-audit", f"exec '{BIN}/pol-audit'")]
        self.process = subprocess.Popen(command, cwd=folder, **ends)

    def press(self, keys, until="[q]uit: "):
        os.write(self.master, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self.master], [], [], 60)[0], shown
            shown += os.read(self.master, 65536)
        return shown.decode()


def test_ask_takes_a_key_each_undoes_saves_at_once_and_resumes(folder, sample):
    def saved():
        return [record["pol_verdict"] for record in read_jsonl((folder / "v.jsonl").read_bytes())]

    terminal = Terminal("pol-audit labelled --size 4 --ask v.jsonl", folder)
    first = terminal.press("")
    assert "1 of 4" in first and sample[0]["text"][:20] in first
    terminal.press("P")
    terminal.press("x\x1b[An")
    assert saved() == ["positive", "negative", None, None]
    assert "2 of 4" in terminal.press("u")
    terminal.press("m")
    terminal.process.kill()
    assert (terminal.process.wait(), saved()) == (-signal.SIGKILL, ["positive", "mixed", None, None])

    terminal = Terminal("pol-audit --ask v.jsonl", folder)
    assert "3 of 4" in terminal.press("")
    terminal.press("s")
    terminal.press("q", until="3 of 4 verdicts")
    assert terminal.process.wait() == 0 and termios.tcgetattr(terminal.slave)[3] & termios.ECHO

    terminal = Terminal("cat labelled | pol-audit --size 5 --ask v.jsonl", folder)
    assert "4 of 5" in terminal.press("")
    terminal.press("nn", until="5 of 5 verdicts")
    assert (terminal.process.wait(), saved()) == (0, ["positive", "mixed", "skip", "negative", "negative"])


def test_ask_shows_text_as_text_and_keeps_a_spreadsheet(tmp_path):
    (tmp_path / "in").write_bytes(jsonl([{"comment": "Bad \x1b]0;title\x07 lid", "pol_label": "negative"}]))
    terminal = Terminal("pol-audit in --text-field comment --ask v.csv", tmp_path)
    assert "\x1b" not in terminal.press("")
    terminal.press("\x03", until="SIGINT")
    assert terminal.process.wait() == 130 and termios.tcgetattr(terminal.slave)[3] & termios.ECHO
    terminal = Terminal("pol-audit --ask v.csv", tmp_path)
    assert "lid" in terminal.press("")
    terminal.press("n", until="1 of 1 verdicts")
    assert pd.read_csv(tmp_path / "v.csv")["pol_verdict"].tolist() == ["negative"]


def test_ask_needs_a_terminal(folder):
    run("setsid -w pol-audit labelled --ask v", cwd=folder).assert_fails(2, "terminal")


STARS = [
    {"id": n, "text": text, "stars": stars}
    for n, (text, stars) in enumerate([("Poor.", 5), ("Good.", 5), ("Utterly superb!", 1), ("Awful.", 3), ("Blue.", 1)])
]


def test_errors_lists_the_disagreements_surest_first_and_the_report_shows_them():
    assert run("pol-score | pol-eval --gold stars --errors", STARS).column("id") == [2, 0]
    scored = polcli.score(STARS)
    assert polcli.disagreements(scored, gold="stars") == [scored[2], scored[0]]
    rows = polcli.report(scored, gold="stars")["disagreements"]
    assert [(row["record"], row["gold"], row["label"]) for row in rows] == [(3, 1, "positive"), (1, 5, "negative")]
    assert "Utterly superb!" in run("pol-report --gold stars", scored).out.decode().partition("disagree</h2>")[2]
    assert "pol_error" in json.loads(run("pol-eval --errors", scored).out)


def test_the_signature_changes_with_the_gold_labels_alone():
    def signature(records):
        return polcli.evaluate(records, gold="stars")["signature"]

    scored = polcli.score(STARS)
    assert run("pol-eval --gold stars", scored[::-1]).column("signature") == [signature(polcli.label(STARS).records)]
    swapped = [scored[0] | {"stars": 1}, scored[1], scored[2] | {"stars": 5}, *scored[3:]]
    assert signature(swapped) != signature(scored)


def test_verdicts_come_through_an_export(sample, folder):
    (folder / "v").write_bytes(jsonl(filled(sample)))
    run("pol-label labelled --verdicts v | tee checked | pol-export -o checked.csv", cwd=folder)
    direct, exported = (run(f"pol-report --json {name}", cwd=folder).records[0] for name in ("checked", "checked.csv"))
    assert [exported[key] for key in ("interval", "estimated_accuracy")] == [
        direct["interval"],
        direct["estimated_accuracy"],
    ]
