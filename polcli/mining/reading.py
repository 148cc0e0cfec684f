"""One batch, parsed: its phrases, its opinions, and what each is said of."""

import numpy as np

from polcli.arrays import Floats, Hashes, Ints, end_to_end, overlapping, spans
from polcli.lexicon.matcher import Spans
from polcli.lexicon.topics import Use
from polcli.mining.clauses import Parser, Place
from polcli.mining.links import Linker, Relation
from polcli.mining.opinions import VERDICT, Opinions, has, mere_names
from polcli.mining.parts import MAIN, Clues, Part, mark, parts_of
from polcli.mining.phrases import PhraseFinder, Sort
from polcli.mining.topics import Topics
from polcli.scorers.compose import Rule
from polcli.scorers.hits import Hits

Ranges = tuple[Ints, Ints]

# These say which opinion counts most for the review as a whole, and each has its own target here.
_OF_THE_WHOLE = {"concession", "before-contrast", "after-contrast", "exclamation", "conclusion", "opening", "verdict"}
_OF_THE_WHOLE |= {"narration", "middle", "repeat", "wrong-side", "pros-and-cons"}
_BEFORE_A_VERB = Part.PERSON | Part.IT | Part.THEY | Part.NOUN


def local_rules(rules: list[Rule]) -> list[Rule]:
    return [rule for rule in rules if rule.name not in _OF_THE_WHOLE]


class Reading:
    """`given` are terms that the user marked, as positions of tokens.

    Sentences that can hold no mention are passed over, unless `every_noun` is wanted.
    """

    def __init__(self, hits: Hits, topics: Topics, given: Ranges | None = None, *, every_noun: bool = False) -> None:
        self.hits, self.batch, self.topics = hits, hits.batch, topics
        matches = topics.matcher.match(self.batch).graded
        uses = topics.uses[matches.entry]
        self.implied: Spans = matches[(uses == Use.IMPLIED) | (uses == Use.TELLING)]
        terms = end_to_end(matches.start[uses < Use.SUBJECT], given[0] if given else matches.start[:0])
        clues = Clues(terms, hits.spans.start[np.abs(hits.weights) >= VERDICT])
        self.parts = parts_of(self.batch, hits.spans[hits.grades != 0], None if every_noun else clues)
        entries, given_ends = self._mark_terms(matches, uses, given)
        is_name = mere_names(hits, entries)
        mark(self.parts, hits.spans.start[is_name], hits.spans.end[is_name], 0, Part.OPINION)
        self._mark_comparisons()

        self.phrases = PhraseFinder(self.parts, entries, given_ends, topics.uses).find()
        self.segments, self.bonds = Parser().parse(self.parts, self.batch.document_starts, self.phrases)
        self.segment_at = np.repeat(np.arange(len(self.segments.verb), dtype=np.int32), np.diff(self.segments.start))
        self.phrase_topics = end_to_end(topics.term_topics, 0)[self.phrases.entry]
        self._hand_on_attributes(given_ends)

        self.opinions = Opinions.of(hits, is_name, self.parts, self.segment_at)
        self.links = Linker(self.parts, self.phrases, self.segments, self.bonds).link(*self.opinions[:3])
        self.link_weights = self._link_weights()
        self.implying_links = self._implying_links()

    def _mark_terms(self, matches: Spans, uses: Ints, given: Ranges | None) -> tuple[Ints, Ints]:
        """Make them nouns, whatever the tagger thought, unless they are plainly verbs: "they seat you"."""
        parts = self.parts
        nouns, idioms = matches[(uses <= Use.ATTRIBUTE) | (uses == Use.SUBJECT)], matches[uses == Use.IDIOM]
        is_verb = has(parts[nouns.start], Part.VERB) & has(parts[nouns.start - 1], _BEFORE_A_VERB)
        nouns = nouns[~is_verb | (nouns.end - nouns.start > 1)]
        mark(parts, nouns.start, nouns.end, Part.NOUN, MAIN)
        mark(parts, idioms.start, idioms.end, Part.PLAIN)
        entries, given_ends = np.full(len(parts), -1, dtype=np.int32), np.zeros(len(parts), dtype=np.int32)
        entries[spans(nouns.start, nouns.end - nouns.start)] = np.repeat(nouns.entry, nouns.end - nouns.start)
        if given is not None:
            mark(parts, *given, Part.NOUN, MAIN)
            given_ends[given[0]] = given[1]
        return entries, given_ends

    def _mark_comparisons(self) -> None:
        """In "not as good as the soup", the second "as" means "than"."""
        hits = self.hits
        found = hits.spans[(hits.weights * hits.grades < 0) | has(self.parts[hits.spans.start], Part.NEGATOR)]
        ends = end_to_end(found.end[found.end - found.start > 1] - 1, found.end)
        ends = ends[self.batch.vocabulary.is_listed("as")[self.batch.tokens[ends]]]
        mark(self.parts, ends, ends + 1, Part.THAN, MAIN)

    def _hand_on_attributes(self, given_ends: Ints) -> None:
        """In "the quality of the food", the term is the food."""
        phrases, bonds = self.phrases, self.bonds
        found = np.flatnonzero(end_to_end(self.topics.uses == Use.ATTRIBUTE, False)[phrases.entry[:-1]])
        found = found[(bonds.head[found + 1] == found) & (bonds.place[found + 1] == Place.AFTER_OF)]
        found = found[phrases.sort[found + 1] == Sort.TERM]
        self.phrase_topics[found] = self.phrase_topics[found + 1]
        phrases.sort[found[given_ends[phrases.term_start[found]] == 0]] = Sort.ATTRIBUTE

    def _implying_links(self) -> tuple[Ints, Ints]:
        """The close links whose opinions imply a topic, and for each its place among the implied terms."""
        implied, opinions, links = self.implied, self.opinions, self.links
        found = overlapping(implied.start, implied.end, opinions.start, opinions.end)[links.opinion]
        chosen = np.flatnonzero((found >= 0) & (links.relation < Relation.NEARBY))
        return chosen, found[chosen]

    def words_at(self, positions: Ints) -> Hashes:
        return self.batch.vocabulary.word_hashes.take(self.batch.tokens.take(positions))

    def weights_of(self, which: Ints, noun_positions: Ints, topics: Ints) -> Floats:
        """What these opinions say of these things: "small" blames a portion, and praises a charger."""
        weights, factors = self.opinions.weight[which], self.opinions.factor[which]
        open_ones = np.flatnonzero(factors)
        words, nouns = self.words_at(self.opinions.start[which[open_ones]]), self.words_at(noun_positions[open_ones])
        grades = self.topics.grades(words, nouns, topics[open_ones])
        weights[open_ones] = np.where(np.isnan(grades), weights[open_ones], grades * factors[open_ones])
        return weights

    def _link_weights(self) -> Floats:
        which, phrases, relations = self.links
        weights = self.weights_of(which, self.phrases.end[phrases] - 1, self.phrase_topics[phrases])
        # "The only drawback is the lid" speaks well of the whole, and ill of the lid.
        objects = np.flatnonzero(relations == Relation.OBJECT)
        firsts = self.batch.tokens[self.opinions.start[which[objects]]]
        weights[objects[self.batch.vocabulary.is_listed("only")[firsts]]] *= -1
        return weights
