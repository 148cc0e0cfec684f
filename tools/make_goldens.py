"""Save what a release writes and how it scores, for tests/test_released.py. Run it once for each new format.

Usage: python -m tools.make_goldens BIN ARCHIVE.tar.xz, where BIN holds the installed commands of that release.
"""

import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from polcli.scorers.compose import RULES

ROOT = Path(__file__).parents[1]
ENGLISH, SPANISH, FEED = "training-en", "training-es", "training-feed"
SELECTED = f"pol-score {ENGLISH} | pol-select"
# Each model's recipe, and the texts that it is tried on.
MODELS = {
    "crossfit": (f"pol-label {ENGLISH}", "english"),
    "three-way-own-lexicon": (f"pol-label {ENGLISH} --three-way --add-lexicon clues.tff", "english"),
    "svm": (f"{SELECTED} | pol-train --method svm", "english"),
    "maxent": (f"{SELECTED} | pol-train --method maxent --features unigrams", "english"),
    "spanish": (f"pol-label {SPANISH} --lang es", "spanish"),
    "mixed": (f"pol-label {ENGLISH} {SPANISH} {FEED}", "mixed"),
}
FOOTER = " Merci beaucoup pour votre excellent avis et à très bientôt."
# One for each language that only its stemmer can read.
INFLECTED = [
    "Das sind wirklich sehr enttäuschende und überbewertete Filme.",
    "De verhalen zijn erg teleurstellende en langdradige herhalingen.",
    "Os produtos são muito decepcionantes e frágeis.",
]
CLUES = "type=strongsubj len=1 word1=zorp pos1=anypos stemmed1=y priorpolarity=negative\n"
OTHER_TEXTS = [
    "It keeps zorping.",
    "The plot is overly sweet and excessively cute.",
    "It is too, too nice. Far too smiles.",
]
LINKS = [
    "It is good and sturdy.",
    "It is great and quiet.",
    "It is very bad and expensive.",
    "It is really awful and small.",
]
SEEDS = "good\t1\ngreat\t1\nbad\t-1\nawful\t-1\n"


def texts_of(path: Path) -> list[str]:
    return [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]


def main(commands: Path, output: Path) -> None:
    reviews, spanish = texts_of(ROOT / "examples/reviews.jsonl"), texts_of(ROOT / "tests/data/reviews-es.jsonl")
    examples = [rule.example.replace("*", "") for rule in RULES]
    tried = {"english": [*examples, *OTHER_TEXTS, " ".join(reviews[:3]), *reviews[360:]], "spanish": spanish[90:]}
    french, italian = (texts_of(ROOT / f"tests/data/reviews-{code}.jsonl") for code in ("fr", "it"))
    french = [text + FOOTER for text in french]
    tried["mixed"] = [*reviews[390:], *spanish[110:], *french[110:], *italian[110:], *INFLECTED]
    environment = os.environ | {"PATH": f"{commands}{os.pathsep}{os.environ['PATH']}"}
    with TemporaryDirectory() as name:
        scratch = Path(name)

        def run(script: str, texts: list[str]) -> bytes:
            lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
            shell = ["bash", "-o", "pipefail", "-ec", script]
            return subprocess.check_output(shell, input=lines, cwd=scratch, env=environment)

        run(f"cat > {ENGLISH}", reviews[:360])
        run(f"cat > {SPANISH}", spanish[:90])
        run(f"cat > {FEED}", [*french[:90], *italian[:10], *INFLECTED])
        (scratch / "clues.tff").write_text(CLUES)
        (scratch / "seeds.tsv").write_text(SEEDS)
        for model, (recipe, language) in MODELS.items():
            run(f"{recipe} --save-model {model}.model", [])
            (scratch / f"{model}.jsonl").write_bytes(run(f"pol-predict --model {model}.model", tried[language]))
        run("pol-aspects --model mixed.model > aspects.jsonl", tried["mixed"])
        run(f"pol-graph {ENGLISH} - > words.graph; pol-graph --lang es {SPANISH} >> words.graph", LINKS)
        run("pol-ppr --paper --graph words.graph --lexicon seeds.tsv > graph.jsonl", reviews[:60])
        run(f"mkdir inbox; head -100 {ENGLISH} > inbox/first.jsonl; pol-nightly inbox state; rm training-*", [])
        with tarfile.open(output, "x:xz") as archive:
            for path in sorted(scratch.iterdir()):
                archive.add(path, path.name)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
