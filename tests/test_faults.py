"""Odd and bad input, and failures in the middle of a pipe."""

import gzip
import json
import signal
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shell import BIN, REVIEWS, jsonl, read_jsonl, run

import polcli

FILTERS = ["pol-tag", "pol-score", "pol-rank", "pol-select"]
GOOD = b'{"text": "good"}\n'


def test_jsonl_as_programs_really_write_it():
    data = (
        '\ufeff{"text": "good\u2028pan", "id": 12345678901234567890123, "price": 1.10}\r\n\r\n  \n'
        '{"text": NaN, "price": 0.1234567890123456789012, "x": [Infinity]}\n{"text": "bad \\ud83d"}'
    ).encode()
    result = run("pol-tag | pol-score | pol-select | pol-train", data)
    assert result.column("pol_label") == ["positive", None, "negative"]
    assert result.column("text") == ["good\u2028pan", None, "bad \ud83d"]
    assert all(exact in result.out for exact in (b":12345678901234567890123", b":1.10", b":0.1234567890123456789012"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "broken JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b"id,text", "--skip-bad"),
        (b'{"text": ["a"]}', "not text"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'{"x": ' + b"[" * 50_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_stops_the_command_or_is_saved(tmp_path, line, cause):
    (tmp_path / "in.jsonl").write_bytes(GOOD + b"\n" + line + b"\r\n" + GOOD)
    run("pol-score in.jsonl", cwd=tmp_path).assert_fails(1, "in.jsonl:3:", cause)
    assert run("pol-score in.jsonl --skip-bad bad", cwd=tmp_path).column("pol_label") == ["positive"] * 2
    assert (tmp_path / "bad").read_bytes() == line + b"\r\n"


def test_files_that_are_missing_cut_off_or_lack_the_text(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(REVIEWS.read_bytes())[:5000])
    run("pol-score absent.jsonl", cwd=tmp_path).assert_fails(1, "absent.jsonl", "no such file")
    run("pol-score cut.gz", cwd=tmp_path).assert_fails(1, "cut.gz", "cut off")
    result = run("pol-score", [{"name": "good", "id": 1}])
    result.assert_fails(1, "found: name", "--text-field")
    assert b"pol_label" not in result.out
    run("pol-score --text-field titel --text-field text", ["good"]).assert_fails(1, '"titel"')


def test_a_line_that_never_ends_is_refused():
    run("yes | tr -d '\\n' | pol-score", pipefail=False).assert_fails(1, "16 MB")


@pytest.mark.parametrize(
    "text", ["<" * 200_000, "!" * 200_000, "a" * 200_000, "😡" * 20_000, "not good " * 20_000], ids=len
)
def test_extreme_text_is_scored(text):
    assert run("pol-tag | pol-score", [text]).column("text") == [text]


@pytest.mark.parametrize("last", ["pol-eval", "pol-report", "pol-export"])
def test_a_failure_reaches_the_end_of_the_pipe_without_pipefail(tmp_path, last):
    (tmp_path / "m").write_text("old")
    pipe = f"pol-tag '{REVIEWS}' - | pol-score --skip-bad bad | pol-rank | pol-select"
    pipe += f" | pol-train --save-model m --force | {last}"
    result = run(pipe, b"{broken\n", tmp_path, pipefail=False)
    assert (result.status, result.out) == (1, b"")
    assert "<stdin>:1: broken JSON" in result.err.splitlines()[-1]
    assert (tmp_path / "m").read_text() == "old"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_signal_is_told_to_the_next_command(number, jobs):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([BIN / "pol-score", "--jobs", jobs], bufsize=0, **pipes) as process:
        for _ in range(2):
            process.stdin.write(GOOD)
            process.stdout.readline()
        process.send_signal(number)
        assert process.wait() == 128 + number
        assert number.name in json.loads(process.stdout.read())["pol_error"]
        assert process.stderr.read().count(b"\n") == 1


@pytest.mark.parametrize("script", ["{} > /dev/full", "ulimit -f 100; {} > /dev/null"], ids=["output", "model"])
def test_a_full_disk_leaves_the_old_model_and_no_draft(tmp_path, script):
    (tmp_path / "m").write_text("old")
    run(script.format(f"pol-label '{REVIEWS}' --save-model m --force"), cwd=tmp_path).assert_fails(1)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"m": "old"}


@pytest.mark.parametrize("command", ["pol-score", "pol-label --save-model m"])
def test_head_ends_a_command_quietly(tmp_path, command):
    result = run(f"{command} -q | head -1", REVIEWS.read_bytes() * 8, tmp_path)
    assert (len(result.records), result.err) == (1, "")
    assert (tmp_path / "m").exists() == ("--save-model" in command)


def test_empty_input(trained):
    for command in [*FILTERS, f"pol-predict --model {trained[1]}"]:
        assert run(command).records == []
    for command in ("pol-train", "pol-label", "pol-eval"):
        run(command).assert_fails(1, "empty")


def test_quiet_is_silent(reviews):
    assert run("pol-tag -q | pol-score -q | pol-select -q | pol-train -q | pol-eval -q", reviews).err == ""


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
FIELDS = st.dictionaries(st.sampled_from(["label", "score", "rank", "", "é \n"]), VALUES)
RECORDS = st.lists(st.tuples(FIELDS, st.none() | st.text() | st.sampled_from(["good", "bad"])), min_size=8, max_size=19)


@settings(max_examples=5)
@given(RECORDS)
def test_every_filter_keeps_each_record_and_field(trained, drawn):
    records = [{"n": number, **fields, "text": text} for number, (fields, text) in enumerate(drawn)]
    pipe = " | ".join([*FILTERS, "pol-train", f"pol-predict --model {trained[1]}"])
    kept = [{k: v for k, v in r.items() if not k.startswith("pol_")} for r in run(pipe, records).records]
    assert json.dumps(sorted(kept, key=lambda record: record["n"])) == json.dumps(records)


@pytest.mark.parametrize("command", ["pol-tag", "pol-score --explain", "pol-predict --model {}", "pol-label"])
def test_neither_batch_size_nor_jobs_changes_a_byte(tmp_path, trained, command):
    command = command.format(trained[1])
    whole = run(f"{command} '{REVIEWS}'").out
    assert len(read_jsonl(whole)) == 400
    assert run(f"split -l 13 '{REVIEWS}' part && {command} --jobs 2 part*", cwd=tmp_path).out == whole


def test_the_api_returns_the_users_own_objects_and_changes_none():
    thing = object()
    record = {"text": "good", "thing": thing, "nan": float("nan")}
    (result,) = polcli.label([record]).records
    assert result["thing"] is thing and result["nan"] is record["nan"]
    assert list(record) == ["text", "thing", "nan"]
    with pytest.raises(polcli.InputError, match="--text-field"):
        polcli.score(read_jsonl(jsonl([{"body": "good"}])))


def test_skipping_every_line_is_a_failure(tmp_path):
    run("pol-score --skip-bad bad", b'{"a\n{"b\n', tmp_path).assert_fails(1, "every line")
