"""Find the text that a site or a form put into many reviews."""

from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Hashes, Ints, grouped, spans, totals
from polcli.scorers.hits import Hits
from polcli.text.shared import SHORTEST_ANYWHERE, Runs, SharedText

FEWEST_HOLDERS = 10
LEAST_SHARE = 0.03
# A run's words times its share of the texts. "I love this app" is common, but not as common as this.
LEAST_WORDS_A_TEXT = 0.4
# The share that a run needs if it is short, or holds no opinion.
MOST_TEXTS = 0.5
# How far, in standard deviations, the rest of its texts must lean a run's way for it to be their writers' opinion.
LEAST_LEAN = 0.3
# If fewer of its texts hold any other opinion, the run is the review.
LEAST_SAYING_MORE = 0.2
_LONGEST_RUN = 100
_SAME_HOLDERS = 0.8
_MOST_CANDIDATES = 300


class _Candidate(NamedTuple):
    key: int
    length: int
    starts: Ints  # of its uses, in the batch
    ends: Ints
    holders: Bools


def find_shared_text(hits: Hits) -> tuple[SharedText, str]:
    """In a sample of distinct texts; and the longest such text, to show the user."""
    candidates = _candidates(hits)
    shared = [each for each in candidates if _is_boilerplate(each, candidates, hits)]
    if not shared:
        return SharedText(), ""
    hashes = np.array([each.key for each in shared], dtype=np.uint64)
    example = hits.batch.quote(shared[0].starts[0], shared[0].ends[0])
    return SharedText(hashes, np.array([each.length for each in shared], dtype=np.int32)), example


def _holder_counts(runs: Runs, firsts: Ints, hashes: Hashes) -> Ints:
    """For each of these runs, how many texts have it among them."""
    numbers, width = np.unique(hashes, return_inverse=True)[1], len(runs.documents)
    return np.bincount(np.unique(numbers * width + runs.documents[firsts]) // width)[numbers]


def _best_runs(runs: Runs, fewest: float, backwards: bool) -> tuple[Ints, Ints, Ints]:
    """From each edge of a sentence, the run that accounts for most words in all: firsts, lengths and holders."""
    edges = runs.sentences
    lengths, holders = np.zeros((2, len(edges)), dtype=np.intp)
    alive = np.arange(len(edges))
    for length in range(1, _LONGEST_RUN):
        alive = alive[runs.fit(edges[alive] - length * backwards, length)]
        if not len(alive):
            break
        firsts = edges[alive] - length * backwards
        counts = _holder_counts(runs, firsts, runs.hashes(firsts, length))
        alive = alive[counts >= fewest]
        allowed = alive[np.isin(edges[alive], runs.edges(length))]
        firsts = edges[allowed] - length * backwards
        counts = _holder_counts(runs, firsts, runs.hashes(firsts, length))
        is_better = counts * length > holders[allowed] * lengths[allowed]
        lengths[allowed[is_better]], holders[allowed[is_better]] = length, counts[is_better]
    return edges - lengths * backwards, lengths, holders


def _candidates(hits: Hits) -> list[_Candidate]:
    """The weightiest first."""
    runs, texts = Runs(hits.batch), len(hits.batch)
    fewest = max(FEWEST_HOLDERS, LEAST_SHARE * texts)
    firsts, lengths = runs.sentences[:-1], np.diff(runs.sentences)
    sentences = firsts, lengths, _holder_counts(runs, firsts, runs.hashes(firsts, lengths))
    found = sentences, _best_runs(runs, fewest, backwards=False), _best_runs(runs, fewest, backwards=True)
    firsts, lengths, holders = np.concatenate(found, axis=1)
    is_common = (holders >= fewest) & (holders * lengths >= LEAST_WORDS_A_TEXT * texts)
    is_common &= (lengths >= SHORTEST_ANYWHERE) | (holders >= MOST_TEXTS * texts)
    firsts, lengths = firsts[is_common], lengths[is_common]
    keys, numbers = np.unique(runs.hashes(firsts, lengths), return_inverse=True)
    (order, bounds), (starts, ends) = grouped(numbers, len(keys)), runs.ranges(firsts, lengths)
    candidates = []
    for number, key in enumerate(keys.tolist()):
        uses = order[bounds[number] : bounds[number + 1]]
        is_holder = np.bincount(runs.documents[firsts[uses]], minlength=texts) > 0
        if is_holder.sum() >= fewest:
            candidates.append(_Candidate(key, int(lengths[uses[0]]), starts[uses], ends[uses], is_holder))
    return sorted(candidates, key=lambda each: -each.length * each.holders.sum())[:_MOST_CANDIDATES]


def _hits_within(candidate: _Candidate, hits: Hits) -> Ints:
    firsts = hits.before[candidate.starts]
    counts = hits.before[candidate.ends] - firsts
    started = spans(firsts, counts)
    return started[hits.spans.end[started] <= np.repeat(candidate.ends, counts)]


def _is_boilerplate(candidate: _Candidate, candidates: list[_Candidate], hits: Hits) -> bool:
    """A stock phrase or a ticked answer is common too, but the rest of its reviews agree with it."""
    holders, weights = candidate.holders, hits.weights.copy()
    vote = np.sign(weights[_hits_within(candidate, hits)].sum())
    if not vote and (holders.mean() < MOST_TEXTS or candidate.length == 1):
        return False
    for other in candidates:  # the other parts of the same footer are no witnesses
        if (other.holders & holders).sum() >= _SAME_HOLDERS * (other.holders | holders).sum():
            weights[_hits_within(other, hits)] = 0
    rest = totals(hits.documents, weights, len(holders)) / np.sqrt(totals(hits.documents, weights**2, len(holders)) + 1)
    if np.count_nonzero(rest[holders]) < LEAST_SAYING_MORE * holders.sum():
        return False
    if holders.all():
        return True
    lean = (rest[holders].mean() - rest[~holders].mean()) / (rest.std() + 1e-9)
    return bool((vote * lean if vote else abs(lean)) <= LEAST_LEAN + 2 / np.sqrt((~holders).sum()))
