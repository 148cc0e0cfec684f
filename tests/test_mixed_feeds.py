"""Several languages in one input, with no flag. All texts are model-written."""

import json
import random
from unicodedata import normalize

import pytest
from shell import DATA, jsonl, read_jsonl, run

import polcli
from polcli.learn import sampling

SENTENCES = {
    "de": "Die Lieferung war langsam und die Verpackung war schrecklich.",
    "en": "The delivery was slow and the packaging was terrible.",
    "es": "La entrega fue lenta y el embalaje era horrible.",
    "fr": "La livraison était lente et l'emballage était horrible.",
    "it": "La consegna è stata lenta e l'imballaggio era pessimo.",
    "nl": "De levering was traag en de verpakking was slecht.",
    "pt": "A entrega foi lenta e a embalagem era péssima.",
}
NOT_OFFERED = {
    "pl": "Bardzo dobry produkt, szybka dostawa, polecam każdemu 👍",
    "sv": "Mycket bra produkt och snabb leverans, jag är väldigt nöjd.",
    "tr": "Ürün çok güzel, hızlı kargo için teşekkür ederim.",
    "uk": "Чудовий товар, дуже швидка доставка, рекомендую всім.",
    "ja": "とても良い商品です。",
}


def sample(code):
    return read_jsonl((DATA / f"reviews-{code}.jsonl").read_bytes())


def column(records, field):
    return [record[field] for record in records]


@pytest.fixture(scope="module")
def parts(reviews):
    own = {"en": reviews[:200], "es": sample("es"), "fr": sample("fr"), "it": sample("it")[:20]}
    return {
        code: [{"text": r["text"], "gold": r["gold"], "truth": code} for r in records] for code, records in own.items()
    }


@pytest.fixture(scope="module")
def feed(parts):
    records = [record for own in parts.values() for record in own]
    records += [{"text": text, "gold": "positive", "truth": code} for code, text in NOT_OFFERED.items()]
    return random.Random(0).sample(records, len(records))


@pytest.fixture(scope="module")
def labelled(feed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("feed")
    return run("pol-label --save-model model", feed, folder), folder / "model"


def of_language(records, code):
    return [record for record in records if record["truth"] == code]


def test_each_record_gets_its_language(labelled):
    assert labelled[0].column("pol_lang") == labelled[0].column("truth")
    assert "200 in English, 120 in Spanish, 120 in French, 20 in Italian" in labelled[0].err
    assert "too few to learn from in Italian" in labelled[0].err


@pytest.mark.parametrize("code", ["en", "es", "fr", "it"])
def test_each_language_is_labelled_as_if_alone(labelled, code):
    own = of_language(labelled[0].records, code)
    alone = polcli.label(column(own, "text"), lang=code).records
    assert column(own, "pol_score") == pytest.approx(column(alone, "pol_score"), abs=1e-4)


def test_a_language_that_is_not_offered_has_no_label_and_is_named(labelled):
    others = [record for record in labelled[0].records if record["truth"] in NOT_OFFERED]
    assert column(others, "pol_label") == [None] * len(NOT_OFFERED)
    assert "no rules for 1 in Japanese, 1 in Polish, 1 in Swedish, 1 in Turkish, 1 in Ukrainian" in labelled[0].err
    texts = list(NOT_OFFERED.values())
    runs = polcli.score(texts, tie="positive"), polcli.predict(polcli.load_model(labelled[1]), texts, explain=True)
    assert {record["pol_label"] for records in runs for record in records} == {None}
    assert column(polcli.aspects(texts), "pol_aspects") == [[]] * len(texts)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Nie jest to dobry produkt.", "pl"),
        ("Nie polecam, to jest totalny bubel.", "pl"),
        ("Świetny produkt, polecam wszystkim.", "pl"),
        ("Купил Samsung Galaxy Pro, сломался.", "ru"),
        ("iPhone Pro Maxに使えません。", "ja"),
        ("Great Škoda, we love it", "en"),
        ("sugper fast delivery", "en"),
        ("gooid, solid storytelling", "en"),
        ("𝐕𝐞𝐫𝐲 𝐠𝐨𝐨𝐝 app", "en"),
    ],
)
def test_a_few_familiar_words_or_strange_letters_do_not_decide(reviews, text, code):
    assert polcli.tag([*reviews[:30], *SENTENCES.values(), text])[-1]["pol_lang"] == code


def test_accents_that_are_stored_apart_change_nothing():
    texts = ["Très déçue, qualité médiocre", "Péssimo, não é ótimo", "Świetny produkt", "Schön, höchst nützlich"]
    whole, apart = (polcli.score([normalize(form, text) for text in texts]) for form in ("NFC", "NFD"))
    assert column(apart, "pol_lang") == ["fr", "pt", "pl", "de"]
    assert column(apart, "pol_score") == column(whole, "pol_score")


def test_cron_hears_of_a_collection_that_cannot_be_read():
    result = run("pol-label --quiet", [NOT_OFFERED["pl"]] * 30 + ["Super"])
    result.assert_fails(0, "no rules for 31 in Polish")


def test_a_teachers_reading_labels_any_language(feed):
    scored = polcli.score(feed)
    taught = [record | {"pol_teacher": -2.5} if record["truth"] == "pl" else record for record in scored]
    trained = polcli.train(taught).records
    assert [column(of_language(trained, code), "pol_label") for code in ("pl", "sv")] == [["negative"], [None]]


def test_the_pipe_and_two_jobs_give_the_same_labels(labelled, feed):
    piped = run("pol-tag | pol-score --jobs 2 | pol-select | pol-train", feed)
    assert piped.column("pol_label") == labelled[0].column("pol_label")


def test_one_model_holds_every_language_and_the_rest_get_their_rules(labelled, parts):
    model = polcli.load_model(labelled[1])
    assert {code: own.has_learned for code, own in model.submodels.items()} == {
        "en": True,
        "es": True,
        "fr": True,
        "it": False,
    }
    result = run(f"pol-predict --explain --model '{labelled[1]}'", list(SENTENCES.values()))
    assert [(r["pol_lang"], r["pol_label"]) for r in result.records] == [(code, "negative") for code in SENTENCES]
    for record in result.records:
        assert sum(column(record["pol_evidence"], "weight")) == pytest.approx(record["pol_score"], abs=1e-4)
    texts = column(parts["it"], "text")
    assert column(polcli.predict(model, texts), "pol_label") == column(polcli.score(texts), "pol_label")


def test_a_batch_in_a_language_that_the_model_has_not_learned_is_warned_of(trained):
    with pytest.warns(polcli.PolcliWarning, match="most are in French"):
        polcli.predict(polcli.load_model(trained[1]), sample("fr"))


@pytest.mark.parametrize("code", ["es", "fr", "it"])
@pytest.mark.parametrize("text", ["Super", "Top!", "👍", "ok", ""])
def test_a_very_short_text_leans_on_its_collection(code, text):
    assert polcli.tag([text, *sample(code)])[0]["pol_lang"] == code


def test_the_last_block_leans_on_the_first_in_any_process(tmp_path):
    (tmp_path / "first.jsonl").write_bytes(jsonl(sample("fr") * 2))
    (tmp_path / "last.jsonl").write_bytes(jsonl(["Super"]))
    assert run("pol-tag --jobs 2 first.jsonl last.jsonl", cwd=tmp_path).records[-1]["pol_lang"] == "fr"


def test_with_a_model_it_leans_on_the_models_collection_and_not_on_the_batch():
    model = polcli.label(sample("es")).model
    assert polcli.predict(model, ["Super", *sample("fr")[:20]])[0] == polcli.predict(model, "Super")[0]
    assert polcli.predict(model, "Super")[0]["pol_lang"] == "es"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The Lord of the Rings: dieser Film ist wirklich ein Meisterwerk, ich habe ihn dreimal gesehen.", "de"),
        ("Best chili con carne y tacos al pastor that I have had in years.", "en"),
        ("NAO RECOMENDO, VEIO COM DEFEITO", "pt"),
        ("<p class='de la'>Broke</p> after a week https://shop.com/de/la/que @el_de_la", "en"),
        ("Verse vis en vlees.", "nl"),
        ("Una experiencia culinaria inolvidable.", "es"),
    ],
)
def test_titles_names_and_markup_do_not_mislead(text, code):
    assert polcli.tag([*SENTENCES.values(), text])[-1]["pol_lang"] == code


def test_a_given_language_wins_and_a_note_beats_detection():
    records = [{"text": SENTENCES["de"], "pol_lang": "FR-ca"}, {"text": SENTENCES["de"]}]
    assert column(polcli.score(records, lang="auto"), "pol_hits") == [0, polcli.score(records[1])[0]["pol_hits"]]
    assert column(polcli.score(records), "pol_lang") == ["fr", "de"]
    assert column(polcli.score(records, lang="es"), "pol_lang") == ["es", "es"]
    run("pol-score", [{"text": "Fine", "pol_lang": "klingon"}]).assert_fails(1, ":1:", "klingon")


def test_a_given_language_that_fits_few_texts_is_warned_of():
    result = run("pol-score --quiet --lang de", sample("es"))
    result.assert_fails(0, "--lang de", "in Spanish")
    assert set(result.column("pol_lang")) == {"de"}


def test_a_given_share_is_the_whole_feeds(parts):
    english = [record for record in parts["en"] if record["gold"] == "positive"]
    spanish = [record for record in parts["es"] if record["gold"] == "negative"]
    share = len(english) / len(english + spanish)
    records = polcli.label(english + spanish, ratio=share).records
    assert column(records, "pol_label").count("positive") == pytest.approx(len(english), abs=2)
    assert polcli.evaluate(records)["accuracy"] > 0.9


def test_records_beyond_the_sample_are_read_by_their_own_submodel(feed, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_POOL_RECORDS", 80)
    records = of_language(polcli.label(feed).records, "fr")
    alone = polcli.label(column(records, "text"), lang="fr").records
    assert column(records, "pol_score") == pytest.approx(column(alone, "pol_score"), abs=1e-4)


def test_one_languages_footer_is_left_out(feed, labelled):
    footer = " Merci beaucoup pour votre excellent avis et à très bientôt chez nous."
    result = polcli.label([r | {"text": r["text"] + footer * (r["truth"] == "fr")} for r in feed])
    assert column(result.records, "pol_label") == labelled[0].column("pol_label")


def test_the_papers_learner_takes_a_mixed_feed(feed):
    result = polcli.train(polcli.select(polcli.score(feed)), method="svm")
    assert {code for code, own in result.model.submodels.items() if own.has_learned} == {"en", "es", "fr"}
    assert all(polcli.evaluate(of_language(result.records, code))["accuracy"] > 0.7 for code in ("en", "fr", "it"))


def test_a_topic_is_the_same_in_every_language(tmp_path):
    def topics(**options):
        records = polcli.aspects(list(SENTENCES.values()), **options)
        return {r["pol_lang"]: [(item["topic"], item["label"]) for item in r["pol_aspects"]] for r in records}

    assert topics() == {code: [("delivery", "negative"), ("packaging", "negative")] for code in SENTENCES}
    for seed in ("delivery", "levering"):
        (tmp_path / "own.tsv").write_text(f"{seed}\tlogistics\n")
        assert {own[0][0] for own in topics(topics=tmp_path / "own.tsv").values()} == {"logistics"}


@pytest.mark.parametrize("before", ["", "pol-aspects |"])
def test_one_report_covers_the_feed_and_ranks_its_languages(before):
    texts = [f"{text} {number}." for number in range(12) for text in [*SENTENCES.values(), NOT_OFFERED["pl"]]]
    figures = json.loads(run(f"pol-label | {before} pol-report --json --by pol_lang", texts).out)
    packaging = next(topic for topic in figures["topics"] if topic["topic"] == "packaging")
    assert packaging["blame"] == 12 * len(SENTENCES)
    assert all(quote["text"] in texts[quote["record"] - 1] for quote in packaging["quotes"]) and packaging["quotes"]
    complaints = {group["name"]: group["complaints"].get("packaging") for group in figures["by"]["groups"]}
    assert complaints == dict.fromkeys(SENTENCES, 12) | {"pl": None}


def test_phrases_are_listed_for_each_language(labelled):
    for subject in (labelled[0].records, polcli.load_model(labelled[1])):
        assert set(column(polcli.explain(subject, top=3), "lang")) == {"en", "es", "fr"}


def test_a_language_with_few_reviews_takes_the_trade_of_the_rest():
    flights = [f"The flight was {word} and the crew at the airport gate were {word}." for word in ("great", "awful")]
    texts = [f"{text} Seat {number}A, {'long ' * number}haul." for text in flights for number in range(30)]
    others = ["Der Bildschirm war leider schrecklich.", "Lo schermo era davvero pessimo."]
    found = polcli.aspects([*texts, *others])[-2:]
    assert [column(record["pol_aspects"], "topic") for record in found] == [["entertainment"]] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Die Portionen waren klein.",
        "Las raciones eran pequeñas.",
        "Les portions étaient petites.",
        "Le porzioni erano piccole.",
        "De porties waren klein.",
        "As porções eram pequenas.",
    ],
)
def test_what_an_adjective_means_of_a_topic_is_known_in_every_language(text):
    assert [(item["topic"], item["label"]) for item in polcli.aspects(text)[0]["pol_aspects"]] == [
        ("portions", "negative")
    ]
