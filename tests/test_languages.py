"""German, Spanish and French, and the check that the text is in the chosen language. All texts are model-written."""

import shutil

import pytest
from shell import DATA, ENVIRONMENT, REVIEWS, ROOT, read_jsonl, run

CASES = {
    "de": {
        "Ein spannendes Buch.": "positive",
        "Das Buch ist nicht spannend.": "negative",
        "Der Film überzeugt mich nicht.": "negative",
        "Hübsch, aber unpraktisch.": "negative",
        "Keine Probleme.": "positive",
        "Das Paket kam am Dienstag.": None,
    },
    "es": {
        "Unas zapatillas cómodas.": "positive",
        "No es nada cómodo.": "negative",
        "Es bonito pero frágil.": "negative",
        "Llegó sin problemas.": "positive",
        "Dejó de funcionar.": "negative",
        "Es de color azul.": None,
    },
    "fr": {
        "Des chaussures confortables.": "positive",
        "Ce n'est pas confortable.": "negative",
        "Joli mais fragile.": "negative",
        "Pas du tout déçue.": "positive",
        "Il ne fonctionne plus.": "negative",
        "Il est bleu.": None,
    },
}


def sample(code):
    return DATA / f"reviews-{code}.jsonl"


def test_one_run_scores_each_record_in_its_own_language():
    records = [{"text": text, "pol_lang": code} for code, cases in CASES.items() for text in cases]
    scored = {record["text"]: record["pol_label"] for record in run("pol-score", records).records}
    assert scored == CASES["de"] | CASES["es"] | CASES["fr"]


@pytest.mark.parametrize("code", ["es", "fr"])
def test_pol_label_needs_no_dictionary(code):
    records = run(f"pol-label --lang {code} '{sample(code)}'").records
    assert {record["pol_lang"] for record in records} == {code}
    assert sum(record["pol_label"] == record["gold"] for record in records) > 0.8 * len(records)


@pytest.mark.parametrize(
    ("command", "path", "remedy"),
    [
        pytest.param("pol-label", sample("fr"), "--lang fr", id="French as English"),
        pytest.param("pol-ppr", sample("es"), "--lang es", id="Spanish as English"),
        pytest.param("pol-score --lang de", REVIEWS, "--lang en", id="English as German"),
    ],
)
def test_the_wrong_language_stops_before_any_guess(command, path, remedy):
    result = run(f"{command} '{path}'")
    result.assert_fails(1, remedy)
    assert b"pol_label" not in result.out


def test_a_minority_in_another_language_passes(reviews):
    records = reviews[:100] + read_jsonl(sample("es").read_bytes())[:40]
    assert len(run("pol-score", records).records) == 140


def test_a_new_folder_is_a_new_language(tmp_path):
    """The example of docs/languages.md, in a copy of the package."""
    shutil.copytree(ROOT / "polcli", tmp_path / "polcli")
    folder = shutil.copytree(ROOT / "lexicons", tmp_path / "polcli" / "lexicons") / "it"
    (folder / "text").mkdir(parents=True)
    (folder / "text" / "spelling.tsv").write_text("stemmer\titalian\nmatch\tstems\nelision\tl' un' dell'\n")
    (folder / "text" / "stopwords.txt").write_text("il la un una di che e è non ma per con\n")
    (folder / "grammar.tsv").write_text("=non\tnegator\n=ma\tcontrast\n=e\tand\n")
    (folder / "words.tsv").write_text("ottimo\t+3\ncomodo\t+2\nfragile\t-2\n")
    texts = ["Un'ottima scelta", "Non è comoda", "Comodi ma fragili"]
    result = run("pol-score --lang it", texts, env=ENVIRONMENT | {"PYTHONPATH": str(tmp_path)})
    assert result.column("pol_label") == ["positive", "negative", "negative"]
