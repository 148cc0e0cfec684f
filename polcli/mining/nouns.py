"""The nouns at the heads of a reading's phrases. A singular and its plural are one noun."""

import numpy as np

from polcli.arrays import Bools, Ints, distinct_counts
from polcli.mining.reading import Reading
from polcli.scorers.markers import documents_at

_SHORTEST = 3


class Nouns:
    def __init__(self, reading: Reading) -> None:
        batch, vocabulary = reading.batch, reading.batch.vocabulary
        types, of_phrase, counts = np.unique(
            batch.tokens[reading.phrases.end - 1], return_inverse=True, return_counts=True
        )
        words = [vocabulary.words[token] for token in types.tolist()]
        singulars = {vocabulary.language.plural(word): word for word in sorted(words)}
        keys = [singulars.get(word, word) for word in words]
        numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
        self._forms: list[dict[str, int]] = [{} for _ in numbers]
        for word, key, count in zip(words, keys, counts.tolist(), strict=True):
            self._forms[numbers[key]][word] = self._forms[numbers[key]].get(word, 0) + count
        self.of_phrase: Ints = np.array([numbers[key] for key in keys], dtype=np.intp)[of_phrase]
        self.is_word: Bools = np.array([key.isalpha() and len(key) >= _SHORTEST for key in numbers], dtype=bool)
        self._documents = documents_at(batch, reading.phrases.start)

    def __len__(self) -> int:
        return len(self._forms)

    def forms(self, noun: int) -> list[str]:
        return sorted(self._forms[noun])

    def pattern(self, noun: int) -> str:
        return "|".join(self.forms(noun))

    def name(self, noun: int) -> str:
        """Its commonest form."""
        return max(self.forms(noun), key=self._forms[noun].__getitem__)

    def count(self, chosen: Bools) -> Ints:
        """For each noun, how many of these phrases it heads."""
        return np.bincount(self.of_phrase[chosen], minlength=len(self))

    def texts(self, chosen: Bools) -> Ints:
        """For each noun, how many texts have one of these phrases with it."""
        return distinct_counts(self.of_phrase[chosen], self._documents[chosen], len(self))
