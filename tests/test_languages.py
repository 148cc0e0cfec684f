"""The rules of the other languages, and adding one. All texts are model-written."""

import shutil

import pytest
from shell import DATA, ENVIRONMENT, ROOT, run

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
    "it": {
        "Scarpe comodissime.": "positive",
        "Non è affatto comodo.": "negative",
        "Bello ma fragile.": "negative",
        "Arrivato senza problemi.": "positive",
        "Non avrei potuto fare acquisto migliore.": "positive",
        "Non potevo fare scelta migliore.": "positive",
        "Ho abbandonato il libro a pagina cinquanta.": "negative",
        "È di colore blu.": None,
    },
    "nl": {
        "Een spannend boek.": "positive",
        "Het boek is niet spannend.": "negative",
        "Het viel erg tegen.": "negative",
        "Geen problemen.": "positive",
        "Ik heb wel eens betere boeken gelezen.": "negative",
        "Ik zou hem niet nog een keer kopen.": "negative",
        "De pan bakt aan.": "negative",
        "De pan bakt niet aan.": "positive",
        "Het pakket kwam op dinsdag.": None,
    },
    "pt": {
        "Muito confortável.": "positive",
        "Nao e confortavel.": "negative",
        "Bonito mas frágil.": "negative",
        "Parou de funcionar.": "negative",
        "A cor é azul.": None,
    },
}


def sample(code):
    return DATA / f"reviews-{code}.jsonl"


def test_one_run_scores_each_record_in_its_own_language():
    records = [{"text": text, "pol_lang": code} for code, cases in CASES.items() for text in cases]
    scored = {record["text"]: record["pol_label"] for record in run("pol-score", records).records}
    assert scored == {text: label for cases in CASES.values() for text, label in cases.items()}


@pytest.mark.parametrize("code", ["es", "fr", "it"])
def test_pol_label_needs_no_dictionary(code):
    records = run(f"pol-label '{sample(code)}'").records
    assert {record["pol_lang"] for record in records} == {code}
    assert sum(record["pol_label"] == record["gold"] for record in records) > 0.8 * len(records)


def test_a_new_folder_is_a_new_language(tmp_path):
    """The example of docs/languages.md, in a copy of the package."""
    shutil.copytree(ROOT / "polcli", tmp_path / "polcli")
    folder = shutil.copytree(ROOT / "lexicons", tmp_path / "polcli" / "lexicons") / "sv"
    (folder / "text").mkdir(parents=True)
    (folder / "text" / "spelling.tsv").write_text("stemmer\tswedish\nmatch\tstems\n")
    (folder / "text" / "stopwords.txt").write_text("och en ett är inte men för med det den\n")
    (folder / "grammar.tsv").write_text("=inte\tnegator\n=men\tcontrast\n=och\tand\n")
    (folder / "words.tsv").write_text("utmärkt\t+3\nbekväm\t+2\ndålig\t-2\n")
    copy = ENVIRONMENT | {"PYTHONPATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    texts = ["Utmärkta skor", "Den är inte bekväm", "Bekväma men dåliga"]
    result = run("pol-score --lang sv", texts, env=copy)
    assert result.column("pol_label") == ["positive", "negative", "negative"]
    texts = ["Den är inte bekväm, men det är en utmärkt sko", "It is not comfortable at all"]
    result = run("pol-score", texts, env=copy)
    assert [(r["pol_lang"], r["pol_label"]) for r in result.records] == [("sv", "positive"), ("en", "negative")]
