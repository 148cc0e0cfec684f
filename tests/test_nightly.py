import pytest
from shell import BIN, jsonl, read_jsonl, run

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
    assert sorted(path.name for path in model.parent.iterdir()) == ["labelled", "lock", "model", "reviews"]


def test_an_export_that_grew_is_counted_once(shop, reviews):
    assert_silent(run(NIGHTLY, cwd=shop))
    (shop / "in box" / "day one.jsonl").write_bytes(jsonl(reviews[:210]))
    assert_silent(run(NIGHTLY, cwd=shop))
    assert labelled_counts(shop) == [210]
    (shop / "in box" / "2024").mkdir()
    run(NIGHTLY, cwd=shop).assert_fails(1, "2024", "not read")
