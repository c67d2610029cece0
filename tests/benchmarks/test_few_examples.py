"""``auto`` beside SetFit, with a few examples of each label.

Both systems learn from the same draws of training rows, and are scored on dev rows that neither
has seen. Select cases by their names, as in ``-k irony-8``.
"""

import csv
import time
from collections import Counter
from functools import partial

import numpy as np
import pytest
from datasets import Dataset

import tar_bench
from finetuning_cases import sample
from support import SHARED
from tar_bench import Label, Row, Splits, checkpoints, metrics
from tar_bench.neural.devices import choose_device, has_bf16
from tar_bench.protocols import Trial

setfit = pytest.importorskip("setfit", reason="needs the extra peers")

LANGUAGES = {"irony": "en", "edos-a": "en", "edos-b": "en", "afrisenti-pt": "pt"}
"""The tasks. None of them helped to shape the recipe of ``auto``."""
SIZES = 8, 24, 64
DRAWS = 3
DEV_ROWS = 400
PAPER_ITERATIONS = 20
"""SetFit's paper makes so many positive pairs for each text, and as many negative pairs."""
AUTO = tar_bench.get_model("auto")
MACRO_F1 = metrics.macro_f1()


def read_rows(task, split):
    if task == "irony":
        with (SHARED / f"extra/irony2018/{split}.csv").open(encoding="utf-8", newline="") as file:
            found = [(row["id"], row["tweet"], row["ironic"]) for row in csv.DictReader(file)]
    else:
        rows = getattr(tar_bench.load_splits(task), split)
        found = [(row.id, *row.inputs.values(), row.gold) for row in rows]
    return [Row(id, {"text": text}, label, group=id) for id, text, label in found]


def labels_of(rows):
    return sorted({row.gold for row in rows})


def texts_of(rows):
    return [row.inputs["text"] for row in rows]


def draw(rows, size, seed):
    """So many rows of each label, in a random order."""
    random, drawn = np.random.RandomState(seed), []
    for label in labels_of(rows):
        candidates = [row for row in rows if row.gold == label]
        drawn += [candidates[n] for n in random.choice(len(candidates), size, replace=False)]
    return [drawn[n] for n in random.permutation(len(drawn))]


def run_auto(train, dev, language, seed, folder):
    params = AUTO.params if language == "en" else AUTO.params | AUTO.other_languages
    kind = Label(tuple(labels_of(train)))
    trial = Trial(Splits(train, []), kind, MACRO_F1, language, AUTO, params, seed, 1)
    model, table = trial.build(), trial.table(train, labelled=True)
    model.fit(table, table.select([]))
    return model.predict(trial.table(dev, labelled=False))


def run_setfit(english, multilingual, train, dev, language, seed, folder):
    """SetFit's defaults, except that it never makes more pairs than its paper did.

    By default it makes every pair of texts with different labels, and as many other pairs.
    """
    name, revision = checkpoints.locate(english if language == "en" else multilingual)
    labels = labels_of(train)
    negative_pairs = len(train) ** 2 * (1 - 1 / len(labels)) / 2
    is_capped = negative_pairs > PAPER_ITERATIONS * len(train)
    arguments = setfit.TrainingArguments(
        str(folder),
        num_iterations=PAPER_ITERATIONS if is_capped else None,
        seed=seed,
        save_strategy="no",
        report_to="none",
        show_progress_bar=False,
    )
    model = setfit.SetFitModel.from_pretrained(name, revision=revision, labels=labels)
    columns = {"text": texts_of(train), "label": [labels.index(row.gold) for row in train]}
    setfit.Trainer(model, arguments, Dataset.from_dict(columns)).train()
    return model.predict(texts_of(dev))


SYSTEMS = {
    "auto": run_auto,
    "minilm": partial(run_setfit, checkpoints.MINILM, checkpoints.MULTILINGUAL_MINILM),
    "mpnet": partial(run_setfit, checkpoints.MPNET, checkpoints.MULTILINGUAL_MPNET),
}
CASES = [
    (task, size, system)
    for task in LANGUAGES
    for size in SIZES
    for system in SYSTEMS
    if system != "mpnet" or size == min(SIZES)  # its larger cases would take many hours
]


@pytest.mark.real_data
@pytest.mark.parametrize(("task", "size", "system"), CASES)
def test_few_examples(task, size, system, report, tmp_path, monkeypatch):
    if has_bf16(choose_device()):  # SetFit then computes in the same precision as auto
        monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "bf16")
    train, dev = read_rows(task, "train"), sample(read_rows(task, "dev"), DEV_ROWS)
    scores, seconds = [], []
    for seed in range(DRAWS):
        folder = tmp_path / str(seed)
        monkeypatch.setenv("TAR_BENCH_HOME", str(folder))  # no embeddings are cached there
        began = time.process_time()
        predictions = SYSTEMS[system](draw(train, size, seed), dev, LANGUAGES[task], seed, folder)
        seconds.append(time.process_time() - began)
        scores.append(MACRO_F1.score(dev, list(predictions)))
    each = ", ".join(f"{score:.3f}" for score in scores)
    report(
        f"{task}, {size} of each label: {system}",
        f"macro F1 {np.mean(scores):.3f} ({each}), {np.median(seconds):.1f} s of CPU time",
        "above SetFit, in half of its time" if system == "auto" else "none",
    )
    [(commonest, _)] = Counter(row.gold for row in dev).most_common(1)
    assert np.mean(scores) > MACRO_F1.score(dev, [commonest] * len(dev))
