from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats as scipy_stats

from simulation import EVEN, FAMILIES, calibration, sample_rows
from tar_bench import Row, metrics, stats
from tar_bench.stats import draws
from tar_bench.stats.scorers import PlainScorer, TallyScorer

WITH_TALLIES = {
    **FAMILIES,
    "weighted F1": (metrics.weighted_f1(), EVEN),
    "macro F1 of chosen labels": (metrics.macro_f1(["0", "2"]), EVEN),
    "precision": (metrics.precision("1"), EVEN),
    "recall": (metrics.recall("1"), EVEN),
}


def case(family, size, group_size=5, seed=0):
    metric, draw = WITH_TALLIES[family]
    return metric, *sample_rows(draw, np.random.RandomState(seed), size, group_size)


@pytest.mark.parametrize(("size", "group_size"), [(6, 1), (12, 3), (90, 1), (90, 5)])
@pytest.mark.parametrize("family", WITH_TALLIES)
def test_the_fast_path_equals_the_plain_metric_on_the_same_resamples(family, size, group_size):
    metric, gold, systems = case(family, size, group_size)
    fast, plain = TallyScorer(metric, gold, systems), PlainScorer(metric, gold, systems)
    weights = next(draws.bootstrap_weights(plain.patterns, 40, 1, seed=1))
    merged = np.column_stack([np.bincount(fast.patterns, column) for column in weights.T])
    np.testing.assert_allclose(fast.weighted(merged), plain.weighted(weights), atol=1e-9)
    swaps = next(draws.random_swaps(np.ones(len(weights), int), 40, 1, seed=2))
    np.testing.assert_allclose(
        fast.swapper(0, 1, fast.patterns)(swaps),
        plain.swapper(0, 1, plain.patterns)(swaps),
        atol=1e-9,
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_identical_systems_give_p_1(family):
    metric, gold, (outputs, _) = case(family, 60)
    assert stats.permutation_test(metric, gold, [outputs], [outputs]).p_value == 1
    assert stats.difference_interval(metric, gold, [outputs], [outputs]) == (0, 0)


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_p_matches_exact_enumeration(family, fast):
    metric, gold, systems = case(family, 32, group_size=4)
    mixed = [metric.rescale(gold, system) for system in systems] if metric.rescale else systems

    def gap(sides):
        a, b = ([mixed[sides[n // 4] ^ flip][n] for n in range(32)] for flip in (0, 1))
        return abs(metric.score(gold, a) - metric.score(gold, b))

    gaps = [gap(sides) for sides in product((0, 1), repeat=8)]
    expected = np.mean([each >= gaps[0] - 1e-11 for each in gaps])
    tested = metric if fast else replace(metric, tally=None)
    result = stats.permutation_test(tested, gold, systems[:1], systems[1:])
    assert result.exact
    assert result.p_value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("family", "distort"), [("Pearson", lambda y: 100 * y + 7), ("mean AUC", lambda y: 1e-3 * 9**y)]
)
def test_p_ignores_a_scale_that_the_metric_ignores(family, distort):
    metric, gold, (first, _) = case(family, 400)
    noise = np.random.RandomState(1).normal(0, 0.6, np.shape(first))
    worse = np.add(first, noise)
    plain, distorted = (
        stats.permutation_test(metric, gold, [first], [second.tolist()], 2000).p_value
        for second in (worse, distort(worse))
    )
    assert distorted == plain < 0.01


def test_one_wild_value_is_no_evidence_against_a_system():
    metric, gold, (first, _) = case("Pearson", 400)
    assert stats.permutation_test(metric, gold, [first], [[1e4, *first[1:]]], 2000).p_value > 0.2


def test_ranks_are_scipys():
    metric, gold, (first, _) = case("mean AUC", 50)
    expected = (scipy_stats.rankdata(first, axis=0) - 0.5) / 50
    np.testing.assert_allclose(metric.rescale(gold, first), expected)


@pytest.mark.parametrize("values", [[0, 0, 0, 0, 1], [2] * 5, [-1e308, 1e308, 0, 1e-9, 1e-300]])
def test_rescaling_keeps_the_pearson_of_awkward_values(values):
    metric, gold, _ = case("Pearson", 5)
    assert metric.score(gold, metric.rescale(gold, values)) == pytest.approx(
        metric.score(gold, values)
    )


def test_a_sampled_p_matches_the_sign_test():
    gold = [Row(str(n), {}, "a") for n in range(400)]
    first, second = ["a"] * 215 + ["b"] * 185, ["b"] * 215 + ["a"] * 185
    result = stats.permutation_test(metrics.accuracy(), gold, [first], [second])
    assert (result.resamples, result.exact) == (10_000, False)
    assert result.p_value == pytest.approx(scipy_stats.binomtest(215, 400).pvalue, abs=0.012)


def test_a_metric_without_a_fast_path_gets_the_same_statistics():
    metric, gold, (first, second) = case("MAP", 100)
    plain = replace(metric, tally=None)
    assert stats.interval(plain, gold, [first]) == pytest.approx(
        stats.interval(metric, gold, [first]), abs=0.03
    )
    fast_p, plain_p = (
        stats.permutation_test(m, gold, [first], [second], 1000).p_value for m in (metric, plain)
    )
    assert plain_p == pytest.approx(fast_p, abs=0.06)


def test_units_are_resampled_whole():
    outputs = ["a"] * 200 + ["b"] * 200

    def width(group_size):
        gold = [Row(str(n), {}, "a", str(n // group_size)) for n in range(400)]
        low, high = stats.interval(metrics.accuracy(), gold, [outputs])
        return high - low

    assert width(1) == pytest.approx(2 * 1.96 * 0.5 / 400**0.5, rel=0.1)
    assert width(10) == pytest.approx(2 * 1.96 * 0.5 / 40**0.5, rel=0.15)


def test_labels_that_a_resample_lacks_do_not_drag_its_score_down():
    gold = [Row(str(n), {}, f"label{n}") for n in range(30)]
    assert stats.interval(metrics.macro_f1(), gold, [[row.gold for row in gold]]) == (1, 1)


def test_repeating_a_seed_adds_no_evidence():
    metric, gold, (first, second) = case("accuracy", 200)
    once = stats.permutation_test(metric, gold, [first], [second])
    assert stats.permutation_test(metric, gold, [first] * 3, [second] * 2) == once


@pytest.mark.parametrize("sizes", [[1, 3, 40, 956], [1, 1, 2]])
def test_bootstrap_counts_are_multinomial(sizes):
    units = sum(sizes)
    weights = np.hstack(
        [*draws.bootstrap_weights(np.repeat(range(len(sizes)), sizes), 20_000, 1, 0)]
    )
    assert (weights.sum(axis=0) == units).all()
    for size, counts in zip(sizes, weights, strict=True):
        values = np.arange(units + 1)
        found = np.bincount(counts.astype(int), minlength=units + 1).cumsum() / len(counts)
        assert np.abs(found - scipy_stats.binom.cdf(values, units, size / units)).max() < 0.012


@pytest.mark.parametrize("family", FAMILIES)
def test_error_rates_are_near_nominal(family):
    false_alarms, coverage = calibration(*FAMILIES[family], repeats=300, resamples=200)
    assert 0.015 <= false_alarms <= 0.085
    assert 0.89 <= coverage <= 0.985
