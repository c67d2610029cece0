"""Random test sets for each family of metric, with two systems that are equally good."""

import numpy as np

from tar_bench import Row, metrics, stats


def _labels(shares):
    def draw(random, size):
        gold = random.choice(len(shares), size, p=shares)
        guesses = random.choice(len(shares), (2, size), p=shares)
        systems = np.where(random.random_sample((2, size)) < 0.6, gold, guesses)
        return gold.astype(str), systems.astype(str)

    return draw


def _numbers(random, size):
    gold = random.normal(size=size)
    return gold, (gold + random.normal(size=(2, size))).round(1)


def _rankings(random, size):
    gold = (random.random_sample(size) < 0.4).astype(int)
    scores = (gold + random.normal(size=(2, size))).round()
    return gold, np.stack([scores, scores > 0], axis=-1)


def _label_sets(random, size):
    gold = (random.random_sample((size, 3)) < [0.5, 0.3, 0.2]).astype(int)
    return gold, (gold + random.normal(size=(2, size, 3))).round(1)


def _probabilities(random, size):
    gold = random.randint(3, size=size)
    return gold.astype(str), np.exp(np.eye(3)[gold] + random.normal(size=(2, size, 3)))


EVEN = _labels([0.5, 0.3, 0.2])
FAMILIES = {
    "accuracy": (metrics.accuracy(), EVEN),
    "macro F1": (metrics.macro_f1(), EVEN),
    "F1 of chosen labels": (metrics.f1("1", "2"), EVEN),
    "MCC": (metrics.mcc("2"), EVEN),
    "Pearson": (metrics.pearson(), _numbers),
    "MAP": (metrics.mean_average_precision(4), _rankings),
    "mean AUC": (metrics.mean_auc(), _label_sets),
    "log loss": (metrics.log_loss("012"), _probabilities),
}
RARE = {"macro F1, 10 rare classes": (metrics.macro_f1(), _labels([0.45, 0.45] + [0.01] * 10))}


def _second_scaled(draw, distort):
    def scaled(random, size):
        gold, (first, second) = draw(random, size)
        return gold, np.stack([first, distort(second)])

    return scaled


SCALED = {
    "Pearson, two scales": (metrics.pearson(), _second_scaled(_numbers, lambda y: 100 * y + 7)),
    "mean AUC, two scales": (metrics.mean_auc(), _second_scaled(_label_sets, np.exp)),
}


def sample_rows(draw, random, size, group_size=5):
    gold, systems = draw(random, size)
    rows = [Row(str(n), {}, value, f"g{n // group_size}") for n, value in enumerate(gold.tolist())]
    return rows, systems.tolist()


def calibration(metric, draw, repeats, resamples, size=300):
    """The share of false alarms at 5%, and of 95% intervals that hold the true score."""
    random = np.random.RandomState(0)
    population, (outputs, _) = sample_rows(draw, random, 60_000)
    truth = metric.score(population, outputs)
    alarms = covered = 0
    for seed in range(repeats):
        gold, (first, second) = sample_rows(draw, random, size)
        alarms += (
            stats.permutation_test(metric, gold, [first], [second], resamples, seed).p_value <= 0.05
        )
        low, high = stats.interval(metric, gold, [first], resamples, seed)
        covered += low <= truth <= high
    return alarms / repeats, covered / repeats
