"""The draw and the estimates, against plain references and known truths."""

import numpy as np
import pytest
from scipy.special import expit

from polcli.records.verdicts import Checks
from polcli.weighing.drawing import draw
from polcli.weighing.estimates import Audit, unchecked_share

COUNT = 2000
RANDOM = np.random.default_rng(0)
TRUE_ODDS = RANDOM.normal(0.5, 3, COUNT)
SIGNS = np.where(RANDOM.random(COUNT) < expit(TRUE_ODDS), 1.0, -1.0)
ODDS = 1.3 * TRUE_ODDS - 1.5  # too sure, and too negative
TEXTS = np.arange(COUNT, dtype=np.uint64)


def sample(size, seed, odds=ODDS):
    return draw(odds, TEXTS, seed, size, np.zeros(COUNT, dtype=bool))


def audit(size, seed, odds=ODDS, signs=SIGNS):
    places, chances = sample(size, seed, odds)
    places = np.sort(places)
    return Audit.of(odds, Checks(places, signs[places], 1 / chances[places]))


@pytest.mark.parametrize("size", [100, 1200])
def test_a_record_is_drawn_as_often_as_its_chance_says(size):
    counts = np.bincount(np.concatenate([sample(size, seed)[0] for seed in range(300)]), minlength=COUNT)
    chances = sample(size, 0)[1]
    assert (chances.sum(), counts.sum()) == (pytest.approx(size), 300 * size)
    by_chance = np.argsort(chances).reshape(5, -1)
    assert counts[by_chance].mean(axis=1) / 300 == pytest.approx(chances[by_chance].mean(axis=1), rel=0.08)
    assert chances[np.abs(ODDS).argmin()] > 3 * chances[np.abs(ODDS).argmax()] > 0


def test_the_interval_is_around_the_mean_chance_plus_the_weighted_mean_error():
    own = audit(100, 0)
    places, signs, weights = own.drawn
    errors = [(sign > 0) - expit(ODDS[place]) for place, sign in zip(places, signs, strict=True)]
    expected, correction = expit(ODDS).mean(), np.average(errors, weights=weights)
    best, low, high = own.share(1)
    assert (low + high) / 2 == pytest.approx(expected + correction, abs=0.005)
    assert expected + correction / 2 < best < expected + correction
    assert own.share(1).value + own.share(-1).value == pytest.approx(1)


@pytest.mark.parametrize("size", [30, 100])
def test_the_intervals_hold_the_truth_though_the_model_is_biased(size):
    share, shares, holds = (SIGNS < 0).mean(), [], []
    for seed in range(200):
        own = audit(size, seed)
        is_right = ODDS * SIGNS > 0
        is_right[own.drawn.places] = True
        shares.append(own.share(-1))
        pairs = [(own.share(-1), share), (own.accuracy(), is_right.mean())]
        holds.append([estimate.low <= truth <= estimate.high for estimate, truth in pairs])
    assert (ODDS < 0).mean() - share > 0.1
    best, low, high = np.mean(shares, axis=0)
    assert (low + high) / 2 == pytest.approx(share, abs=0.01)
    assert abs(best - share) < ((ODDS < 0).mean() - share) / 3
    assert np.mean(holds, axis=0).min() >= 0.92


def test_the_promised_verdicts_halve_the_interval():
    def width(size):
        return np.mean([np.ptp(audit(size, seed).share(1)) for seed in range(20)])

    assert width(100 + audit(100, 0).more_to_halve()) == pytest.approx(width(100) / 2, rel=0.15)


def test_checking_everything_leaves_no_doubt():
    own = audit(COUNT, 0)
    assert own.share(-1) == pytest.approx([(SIGNS < 0).mean()] * 3)
    assert (own.accuracy(), own.more_to_halve()) == ((1, 1, 1), 0)


def test_skipped_non_answers_are_no_part_of_the_share():
    odds, signs = np.where(TEXTS < 1200, 0, ODDS), np.where(TEXTS < 1200, np.nan, SIGNS)
    shares = [audit(200, seed, odds, signs).share(-1)[1:] for seed in range(50)]
    assert np.mean(shares) == pytest.approx((SIGNS[1200:] < 0).mean(), abs=0.02)


def test_with_no_verdicts_weaker_evidence_and_fewer_reviews_widen_the_interval():
    sure, unsure, few = (np.ptp(unchecked_share(odds, odds > 0, 0.5)) for odds in (2 * ODDS, ODDS, ODDS[:20]))
    assert 0.02 < sure < unsure < few
