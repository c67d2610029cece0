"""Bootstrap intervals and the paired permutation test.

A system is given as its runs, one per seed, and its score is their mean. All runs meet the
same resamples, so the seeds are held fixed and only the test set varies.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tar_bench.metric import Metric
from tar_bench.metrics.sums import Array
from tar_bench.rows import Output, Row
from tar_bench.stats import draws
from tar_bench.stats.scorers import scorer

BOOTSTRAP_RESAMPLES = 1_000
PERMUTATION_RESAMPLES = 10_000

Runs = Sequence[Sequence[Output]]


@dataclass(frozen=True)
class PairedTest:
    p_value: float
    resamples: int
    exact: bool
    """The systems differ on so few units that every way to swap them was tried."""


def bootstrap(metric: Metric, gold: Sequence[Row], runs: Runs, resamples: int, seed: int) -> Array:
    """Each run's score on each resample; NaN where the metric is undefined."""
    scoring = scorer(metric, gold, runs)
    batches = draws.bootstrap_weights(scoring.patterns, resamples, scoring.width, seed)
    return np.hstack([scoring.weighted(weights) for weights in batches])


def _percentiles(scores: Array) -> tuple[float, float] | None:
    if not len(defined := scores[np.isfinite(scores)]):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def interval(
    metric: Metric,
    gold: Sequence[Row],
    runs: Runs,
    resamples: int = BOOTSTRAP_RESAMPLES,
    seed: int = 0,
) -> tuple[float, float] | None:
    """The 95% percentile interval of a system's score."""
    return _percentiles(bootstrap(metric, gold, runs, resamples, seed).mean(axis=0))


def p_against(
    metric: Metric, gold: Sequence[Row], runs: Runs, figure: float, seed: int = 0
) -> float:
    """The two-sided bootstrap p-value of a system's score against a fixed figure."""
    scores = bootstrap(metric, gold, runs, PERMUTATION_RESAMPLES, seed).mean(axis=0)
    beyond = min(np.count_nonzero(~(scores < figure)), np.count_nonzero(~(scores > figure)))
    return min(1.0, 2 * (int(beyond) + 1) / (len(scores) + 1))


def difference_interval(
    metric: Metric,
    gold: Sequence[Row],
    first: Runs,
    second: Runs,
    resamples: int = BOOTSTRAP_RESAMPLES,
    seed: int = 0,
) -> tuple[float, float] | None:
    """The 95% percentile interval of the first system's score minus the second's."""
    scores = bootstrap(metric, gold, [*first, *second], resamples, seed)
    return _percentiles(scores[: len(first)].mean(axis=0) - scores[len(first) :].mean(axis=0))


def permutation_test(
    metric: Metric,
    gold: Sequence[Row],
    first: Runs,
    second: Runs,
    resamples: int = PERMUTATION_RESAMPLES,
    seed: int = 0,
) -> PairedTest:
    """The two-sided test that swaps the two systems' predictions, a whole unit at a time."""
    runs = [metric.rescale(gold, run) if metric.rescale else run for run in (*first, *second)]
    scoring = scorer(metric, gold, runs)
    # Runs are paired in rotation, so that each weighs the same whatever the numbers of seeds.
    turns = range(math.lcm(len(first), len(second)))
    pairs = [(turn % len(first), len(first) + turn % len(second)) for turn in turns]
    differing = np.any([scoring.differing(*pair) for pair in pairs], axis=0)
    sizes = np.bincount(scoring.patterns) * differing
    units = int(sizes.sum())
    if units == 0:
        return PairedTest(1.0, 1, exact=True)
    exact = units <= math.log2(resamples)
    owners, slot_sizes = draws.slots(sizes, 1 if exact else draws.WORD)
    swappers = [scoring.swapper(*pair, owners) for pair in pairs]

    def gap(swaps: Array) -> Array:
        return np.asarray(np.abs(np.mean([swap(swaps) for swap in swappers], axis=0)))

    # A gap that equals the observed one but for rounding is as extreme, and so is an undefined one.
    observed = gap(np.zeros((len(owners), 1)))[0] * (1 - 1e-9) - 1e-12
    width = max(scoring.width, len(owners))
    batches = (
        draws.all_swaps(units, width)
        if exact
        else draws.random_swaps(slot_sizes, resamples, width, seed)
    )
    extreme = sum(int(np.count_nonzero(~(gap(swaps) < observed))) for swaps in batches)
    if exact:
        return PairedTest(extreme / 2**units, 2**units, exact=True)
    return PairedTest((extreme + 1) / (resamples + 1), resamples, exact=False)
