"""One encoder that learns every rating of a tweet at once, blended with linear models."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import emoji
import numpy as np
import torch
from datasets import Dataset
from torch import Tensor

from tar_bench import Context, Label
from tar_bench.encoders.finetuning import TextEncoder
from tar_bench.metrics.sums import Array
from tar_bench.models.blend import Blend
from tar_bench.models.splits import note_trained_on_dev
from tar_bench.models.tfidf_linear import TfidfLinear
from tar_bench.neural.batches import Batch
from tar_bench.neural.heads import Head

OWN = "own"
SLOWER_ON_DEV = 0.4


def readable(tweet: str) -> str:
    """One placeholder for a run of user names, hashtags as words, and each emoji once by name."""
    tweet = re.sub(r"(@\w+\s*)+", "@user ", tweet).replace("#", " # ")
    names = dict.fromkeys(emoji.demojize(found["emoji"]) for found in emoji.emoji_list(tweet))
    words = emoji.replace_emoji(tweet, " ").split()
    return " ".join([*words, *(f"({name.strip(':').replace('_', ' ')})" for name in names)])


def emotions(table: Dataset) -> list[str]:
    """Each row's emotion, or an empty name on a task of valence."""
    return list(table["emotion"][:]) if "emotion" in table.column_names else [""] * len(table)


class Ratings(Head):
    """Squared error on the standardised ratings that a tweet has. The others are NaN."""

    def __init__(self, known: Array) -> None:
        self.width = known.shape[1]
        self.mean, spread = np.nanmean(known, 0), np.nanstd(known, 0)
        self.scale = np.where(spread > 0, spread, 1.0)

    def targets(self, gold: Sequence[Any]) -> Sequence[Any]:
        return list((np.array(gold) - self.mean) / self.scale)

    def loss(self, outputs: Tensor, batch: Batch) -> Tensor:
        rated = ~batch["target"].isnan()
        return torch.nn.functional.mse_loss(outputs[rated], batch["target"][rated])

    def decode(self, outputs: Sequence[Tensor]) -> list[Any]:
        return list(self.scores(outputs) * self.scale + self.mean)


class MultiTask(TextEncoder):
    """Has an output for each of the task's emotions, and for each scale of its extra data."""

    def __init__(self, context: Context, repeats: int, **params: Any) -> None:
        super().__init__(context, **params)
        self.repeats = repeats

    def _own(self, table: Dataset) -> list[tuple[str, tuple[str, str], float]]:
        kind, labels = self.context.kind, table["label"][:]
        values = map(kind.labels.index, labels) if isinstance(kind, Label) else labels
        scales = ((OWN, emotion) for emotion in emotions(table))
        return list(zip(table["text"][:], scales, values, strict=True))

    def _tweets(self, ratings: Sequence[tuple[str, tuple[str, str], float]]) -> Dataset:
        """A row per tweet. Those that the task itself rates come ``repeats`` times."""
        found: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
        for text, scale, value in ratings:
            found[text][scale] = float(value)
        own = [text for text, rated in found.items() if any(name == OWN for name, _ in rated)]
        texts = [*found, *own * (self.repeats - 1)]
        values = [[found[text].get(scale, np.nan) for scale in self.scales] for text in texts]
        return Dataset.from_dict({"text": texts, "label": values})

    def learn(self, train: Dataset, dev: Dataset) -> None:
        held_out = set(dev["text"][:])
        self.ratings = self._own(train) + [
            (text, (name, emotion), value)
            for name, table in self.context.extras.items()
            for text, emotion, value in zip(
                table["text"][:], emotions(table), table["label"][:], strict=True
            )
            if text not in held_out
        ]
        self.scales = sorted({scale for _, scale, _ in self.ratings})
        tweets = self._tweets(self.ratings)
        self.head = Ratings(np.array(tweets["label"][:]))
        super().learn(tweets, dev.select([]))  # the decaying schedule is best at its end

    def refit(self, train: Dataset, dev: Dataset) -> None:
        """One slower pass over dev, mixed with as many random training rows."""
        note_trained_on_dev(self.context)
        rate = self.schedule.learning_rate * SLOWER_ON_DEV
        ratings = self._own(dev) + self._own(train.shuffle(seed=self.context.seed))[: len(dev)]
        self.train_on(self._tweets(ratings), replace(self.schedule, epochs=1, learning_rate=rate))

    def split(self, table: Dataset) -> Any:
        return self.pretrained.split([readable(tweet) for tweet in table["text"][:]])

    def scores(self, table: Dataset) -> Array:
        texts, rows = np.unique(table["text"][:], return_inverse=True)
        ratings = self.head.decode(self.outputs(Dataset.from_dict({"text": texts.tolist()})))
        columns = [self.scales.index((OWN, emotion)) for emotion in emotions(table)]
        return np.array(ratings)[rows, columns, None]


class PerEmotion:
    """The n-gram baseline, with a model for each emotion."""

    def __init__(self, context: Context) -> None:
        self.models: dict[str, TfidfLinear] = defaultdict(lambda: TfidfLinear(context))

    def _rows(self, table: Dataset, emotion: str) -> Array:
        return np.flatnonzero(np.array(emotions(table)) == emotion)

    def learn(self, train: Dataset, dev: Dataset) -> None:
        self.refit(train, dev.select([]))

    def refit(self, train: Dataset, dev: Dataset) -> None:
        for emotion in dict.fromkeys(emotions(train)):
            own_train = train.select(self._rows(train, emotion))
            self.models[emotion].fit(own_train, dev.select(self._rows(dev, emotion)))

    def scores(self, table: Dataset) -> Array:
        values = np.zeros((len(table), 1))
        for emotion in set(emotions(table)):
            rows = self._rows(table, emotion)
            values[rows] = self.models[emotion].scores(table.select(rows))
        return values


def build(context: Context, **params: Any) -> Blend:
    """The multi-task encoder, blended with an n-gram model for each emotion."""
    return Blend(context, encoder=MultiTask(context, **params), ngrams=PerEmotion(context))
