"""Grow the few terms of a user's topic file into whole topics."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, product

import numpy as np

from polcli.arrays import end_to_end
from polcli.errors import InputError
from polcli.lexicon.matcher import Matcher
from polcli.lexicon.patterns import is_wildcard, spell_out
from polcli.lexicon.topics import Term, Use
from polcli.mining.topics import Topics
from polcli.records.block import shown
from polcli.scorers.markers import documents_at
from polcli.text.batch import Batch
from polcli.text.tokenizer import Tokenizer

_MOST_FORMS = 500
_FEWEST_OF_MANY = 3  # "sushi" alone does not ask for all food


def with_seeds(topics: Topics, seeds: list[Term], tokenizer: Tokenizer, lexicon: Matcher) -> Topics:
    """A known topic that holds the seeds of one of the user's takes its name, and so do the topics within it."""
    seeds = [spelled for seed in seeds for spelled in _spelled_out(seed)]
    _refuse_conflicts(seeds)
    names = list(dict.fromkeys(seed.topic for seed in seeds if seed.topic))
    batch = tokenizer.from_texts([seed.pattern for seed in seeds] + names)
    known = [topics.terms[entry] if entry >= 0 else None for entry in _whole_matches(batch, topics.matcher)]
    renamed = _claims(topics, seeds, known[: len(seeds)], dict(zip(names, known[len(seeds) :], strict=True)))
    for narrow in topics.within:
        if narrow not in renamed and (wider := renamed.get(topics.within[narrow])):
            renamed[narrow] = wider
    grades = end_to_end(lexicon.meanings.grade, 0)[_whole_matches(batch, lexicon)]

    def as_term(seed: Term, listed: Term | None, grade: float) -> Term:
        """A seed that is already in a topic of its name stays there, and so keeps what is known of that topic."""
        if listed and listed.topic and renamed.get(listed.topic) == seed.topic and seed.use == Use.THING:
            seed = seed._replace(topic=listed.topic, tags=seed.tags or listed.tags)
        if seed.use != Use.THING:
            return seed
        if listed and listed.use in (Use.FAULT, Use.IMPLIED, Use.TELLING):
            return seed._replace(use=Use.FAULT if listed.use == Use.FAULT else Use.TELLING)
        return seed._replace(use=Use.TELLING) if not listed and abs(grade) >= 1 else seed

    terms = [as_term(*each) for each in zip(seeds, known, grades.tolist(), strict=False) if each[0].use < Use.CUE]
    return replace(topics, terms=terms + topics.terms, renamed=topics.renamed | renamed)


def _refuse_conflicts(seeds: list[Term]) -> None:
    firsts: dict[tuple[str, str], Term] = {}
    for seed in seeds:
        first = firsts.setdefault((seed.pattern.lower(), seed.tags), seed)
        if first.topic != seed.topic and max(first.use, seed.use) < Use.CUE:
            cause = f"{shown(seed.pattern)} already has the topic {shown(first.topic)}"
            raise InputError(f"{seed.place}: {cause}. Keep it in one.")


def _spelled_out(seed: Term) -> list[Term]:
    """One for each way to write it, unless it has wildcards or too many."""
    slots = seed.pattern.split()
    if any(map(is_wildcard, slots)):
        return [seed]
    forms = list(islice(product(*(spell_out(slot, {}, seed.place) for slot in slots)), _MOST_FORMS + 1))
    if len(forms) > _MOST_FORMS or any(word.startswith("=") for form in forms for word in form):
        return [seed]
    return [seed._replace(pattern=" ".join(filter(None, form))) for form in forms if any(form)]


def _whole_matches(batch: Batch, matcher: Matcher) -> list[int]:
    """For each text, the entry that matches all of it, or -1."""
    found = matcher.match(batch, senses=False).graded
    documents = documents_at(batch, found.start)
    is_whole = found.end - found.start == batch.token_counts[documents]
    entries = np.full(len(batch), -1)
    entries[documents[is_whole]] = found.entry[is_whole]
    return entries.tolist()


def _claims(
    topics: Topics, seeds: list[Term], known: list[Term | None], named: dict[str, Term | None]
) -> dict[str, str]:
    """For each known topic that one of the user's asks for more than any other does, the user's name."""
    votes = defaultdict[str, Counter[str]](Counter)
    for seed, listed in zip(seeds, known, strict=True):
        if listed and listed.topic and seed.topic:
            own = named[seed.topic]
            is_narrower = own is not None and own.topic == listed.topic and own.use == Use.THING
            votes[listed.topic][seed.topic] += _FEWEST_OF_MANY if listed.use == Use.NAME else not is_narrower
    for name, listed in named.items():
        if listed and listed.use == Use.NAME:
            votes[listed.topic][name] += _FEWEST_OF_MANY
    claims = {name.lower(): name for name in named if name.lower() in topics.own_names}
    for topic, counts in votes.items():
        (name, most), (_, second), *_ = [*counts.most_common(2), ("", 0)]
        if most > second and (most >= _FEWEST_OF_MANY or topic not in topics.kinds_of_thing):
            claims.setdefault(topic, name)
    return claims
