"""An aspect finder for each language of a collection."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

from polcli.learn.aspects import AspectFinder
from polcli.learn.model import Model
from polcli.lexicon.topics import Term, read_topics
from polcli.records.block import Block
from polcli.records.fields import DEFAULT_LANGUAGE
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.text.language import language
from polcli.text.reader import by_language


class Finders:
    """Each is made when its language first comes."""

    def __init__(self, make: Callable[[str], AspectFinder]) -> None:
        self._make = make
        self._made: dict[str, AspectFinder] = {}

    @classmethod
    def of_rules(cls, lexicons: Lexicons, sample: Block, source: TextSource) -> Self:
        texts = {lang: source.texts(part) for lang, _, part in by_language(sample, source)}
        return cls(lambda lang: AspectFinder.of_rules(lexicons, lang, texts.get(lang, [])))

    @classmethod
    def of_model(cls, model: Model, seed_file: Path | None = None) -> Self:
        """A topic that the user's seeds claim in one language has the user's name in all."""
        seeds: list[Term] = []
        renamed: dict[str, str] = {}

        def make(lang: str) -> AspectFinder:
            like = next((own.topics.get().trades for own in model.submodels.values() if own.topics), None)
            finder = AspectFinder.of_model(model[lang], like)
            return finder.with_seeds(seeds, renamed) if seeds else finder

        learned = [lang for lang, own in model.submodels.items() if own.has_learned] or list(model.submodels)[:1]
        if seed_file:
            seeds = read_topics(seed_file, language(next(iter(learned), DEFAULT_LANGUAGE)))
            # The seeds may be in any language of the collection. The first that knows a topic's seeds decides.
            for lang in dict.fromkeys([*learned, DEFAULT_LANGUAGE, *model.submodels]):
                if unclaimed := {seed.topic for seed in seeds if seed.topic} - set(renamed.values()):
                    renamed = {old: new for old, new in make(lang).topics.renamed.items() if new in unclaimed} | renamed
        finders = cls(make)
        for lang in learned:
            finders[lang].topics.matcher  # noqa: B018 (made now, and not once in each worker)
        return finders

    def __getitem__(self, lang: str) -> AspectFinder:
        if lang not in self._made:
            self._made[lang] = self._make(lang)
        return self._made[lang]

    def write(self, block: Block, source: TextSource, terms: str | None = None) -> None:
        """Add pol_aspects to each record."""
        for lang, _, part in by_language(block, source):
            self[lang].write(part, source, terms)
