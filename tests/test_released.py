"""What each release stored still opens, and scores as it did. tools/make_goldens.py made the files."""

import tarfile
from dataclasses import replace

import numpy as np
import pytest
from shell import DATA, REVIEWS, read_jsonl, run

import polcli
from polcli.text.language import language

MODELS = ["crossfit", "three-way-own-lexicon", "svm", "maxent", "spanish"]
TOLERANCE = 1e-4


def unpacked(version, folder):
    with tarfile.open(DATA / f"release-{version}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return unpacked("0.1.0", tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return unpacked("0.2.0", tmp_path_factory.mktemp("second"))


def recorded(folder, name):
    records = read_jsonl((folder / f"{name}.jsonl").read_bytes())
    return ([record[field] for record in records] for field in ("text", "pol_score", "pol_label"))


def largest_change(folder, name, model):
    texts, scores, _ = recorded(folder, name)
    return np.abs(np.subtract([record["pol_score"] for record in polcli.predict(model, texts)], scores)).max()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_scores_as_it_did(released, name):
    texts, scores, labels = recorded(released, name)
    result = run(f"pol-predict --model {name}.model", texts, released)
    assert result.column("pol_score") == pytest.approx(scores, abs=TOLERANCE)
    assert result.column("pol_label") == labels


@pytest.mark.parametrize("name", ["crossfit", "svm"])
def test_a_model_with_no_topics_gets_the_shipped_ones(released, name):
    result = run(f"pol-aspects --model {name}.model", ["The waiter was rude."], released)
    assert [(item["term"], item["label"]) for item in result.records[0]["pol_aspects"]] == [("waiter", "negative")]
    assert "no topics" in result.err


def test_the_scores_would_show_the_loss_of_any_rule(released):
    model = polcli.load_model(released / "crossfit.model")
    rules = model["en"].prior.rules
    assert len(rules) == 30

    def change_without(lost):
        prior = model["en"].prior._replace(rules=[rule for rule in rules if rule is not lost])
        return largest_change(released, "crossfit", replace(model, submodels={"en": replace(model["en"], prior=prior)}))

    assert change_without(None) < TOLERANCE
    assert [rule.name for rule in rules if change_without(rule) < 10 * TOLERANCE] == []


@pytest.mark.parametrize("name", MODELS[1:])
def test_the_scores_would_show_a_broken_stemmer(released, monkeypatch, name):
    model = polcli.load_model(released / f"{name}.model")
    monkeypatch.setattr(language(next(iter(model.submodels)), True), "stem", str)
    assert largest_change(released, name, model) > 10 * TOLERANCE


def test_a_graph_scores_as_it_did(released):
    texts, scores, _ = recorded(released, "graph")
    result = run("pol-ppr --paper --graph words.graph --lexicon seeds.tsv", texts, released)
    assert result.column("pol_score") == pytest.approx(scores, abs=TOLERANCE)
    assert np.count_nonzero(scores) > 50


def labelled(folder):
    return {path.name: path.read_bytes() for path in (folder / "state" / "labelled").iterdir()}


def test_a_state_folder_is_migrated_whole(released):
    before = labelled(released)
    result = run(f"tail -50 '{REVIEWS}' > inbox/second.jsonl && pol-nightly inbox state", cwd=released)
    assert (result.status, result.err) == (0, "")
    assert before.items() < labelled(released).items()
    assert sum(len(read_jsonl(data)) for data in labelled(released).values()) == 150
    assert polcli.load_model(released / "state" / "model")["en"].trained_on["records"] == 150


def test_migration_keeps_what_left_the_inbox_and_drops_what_was_counted_twice(tmp_path):
    (records,) = map(read_jsonl, labelled(unpacked("0.1.0", tmp_path)).values())
    twice = "for part in reviews labelled; do head -30 state/$part/first* > state/$part/again.csv.1-2.jsonl; done"
    broken = """echo '{"text": ["a"]}' > state/reviews/bad.json.3-4.jsonl"""
    run(f"{twice}; {broken}; rm inbox/*; pol-nightly inbox state", cwd=tmp_path).assert_fails(0, "bad.json")
    assert read_jsonl(b"".join(labelled(tmp_path).values())) == records


@pytest.mark.parametrize("name", [*MODELS, "mixed"])
def test_a_model_of_format_2_scores_as_it_did(second, name):
    assert largest_change(second, name, polcli.load_model(second / f"{name}.model")) < TOLERANCE


def test_a_model_of_format_2_keeps_its_languages_and_topics(second):
    def mentions(records):
        return [[(item["term"], item["topic"], item["label"]) for item in r["pol_aspects"]] for r in records]

    model, before = polcli.load_model(second / "mixed.model"), read_jsonl((second / "aspects.jsonl").read_bytes())
    assert len(model.submodels) == 7 and len(model["fr"].shared.hashes)
    before = [record for record in before if model[record["pol_lang"]].has_learned]
    assert mentions(polcli.aspects([record["text"] for record in before], model=model)) == mentions(before)
    assert sum(map(len, mentions(before))) > 20


def test_a_state_folder_of_format_2_goes_on(second):
    before = labelled(second)
    (second / "inbox" / "second.jsonl").write_bytes(b"".join(REVIEWS.read_bytes().splitlines(keepends=True)[-50:]))
    assert polcli.nightly(second / "inbox", second / "state") == []
    assert before.items() < labelled(second).items()
    assert sum(len(read_jsonl(data)) for data in labelled(second).values()) == 150


def test_its_outputs_may_be_replaced(released):
    assert run(f"cp svm.model old && pol-label '{REVIEWS}' --save-model old", cwd=released).status == 0


@pytest.mark.parametrize(
    "member", ["patterns.slots", "patterns.slot_words", "patterns.slot_bounds", "patterns.entries", "meanings.role"]
)
def test_an_index_out_of_range_is_refused(released, tmp_path, member):
    arrays = dict(np.load(released / "crossfit.model"))
    arrays[member].flat[0] = np.iinfo(arrays[member].dtype).max
    np.savez(tmp_path / "bad.npz", **arrays)
    with pytest.raises(polcli.InputError, match="damaged"):
        polcli.load_model(tmp_path / "bad.npz")
