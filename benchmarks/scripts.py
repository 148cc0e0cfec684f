"""What a user would write instead of calling a command. Usage: python -m benchmarks.scripts NAME FILE [MODEL]"""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Records = list[dict[str, Any]]


def scored(records: Records, scores: Iterable[float]) -> Records:
    return [record | {"score": float(score)} for record, score in zip(records, scores, strict=True)]


def vader(records: Records) -> Records:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyser = SentimentIntensityAnalyzer()
    return scored(records, (analyser.polarity_scores(record["text"])["compound"] for record in records))


def textblob(records: Records) -> Records:
    from textblob import TextBlob

    return scored(records, (TextBlob(record["text"]).sentiment.polarity for record in records))


def sklearn_train(records: Records, model: str) -> Records:
    import joblib
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LinearSVC())
    joblib.dump(pipeline.fit([r["text"] for r in records], [r["gold"] == "positive" for r in records]), model)
    return []


def sklearn_predict(records: Records, model: str) -> Records:
    import joblib

    return scored(records, joblib.load(model).decision_function([record["text"] for record in records]))


def api(records: Records, name: str, *outputs: str) -> Records:
    """Any function of polcli that takes reviews first."""
    import polcli

    result = getattr(polcli, name)(records, *outputs)
    result = getattr(result, "records", result)
    return result if isinstance(result, list) else [result]


def api_estimator(records: Records) -> Records:
    import polcli

    texts = [record["text"] for record in records]
    return scored(records, polcli.Labeller().fit(texts).predict_proba(texts)[:, 1].tolist())


def api_predict(records: Records, model: str) -> Records:
    import polcli

    return polcli.predict(polcli.load_model(model), records)


def api_frame(records: Records, model: str) -> Records:
    import polars

    import polcli

    return polcli.predict(polcli.load_model(model), polars.DataFrame(records)).to_dicts()


def transformers_pipeline(records: Records, model: str) -> Records:
    from transformers import pipeline

    results = pipeline("text-classification", model)([record["text"] for record in records], truncation=True)
    return scored(records, (result["score"] for result in results))


if __name__ == "__main__":
    script: Callable[..., Records] = globals()[sys.argv[1]]
    with Path(sys.argv[2]).open(encoding="utf-8") as lines:
        results = script(list(map(json.loads, lines)), *sys.argv[3:])
    sys.stdout.writelines(json.dumps(record) + "\n" for record in results)
