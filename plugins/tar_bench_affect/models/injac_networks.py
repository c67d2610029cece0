"""Injac and Stanojević: a CNN, a GRU, and their ensemble with the SVR."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor, nn

from tar_bench import Context, Model
from tar_bench.features.text import normalise
from tar_bench.features.tokens import tokenize
from tar_bench.metrics.sums import Array
from tar_bench.neural.layers import PooledConvolutions, Recurrent
from tar_bench.neural.text import Architecture
from tar_bench.neural.training import Schedule
from tar_bench_affect.models.injac import svr
from tar_bench_affect.models.network import TweetNetwork

WEIGHT_DECAY = 1e-4


def tokens(text: str) -> list[str]:
    """A tweet's lower-case tokens, with each hashtag as its word."""
    return tokenize(normalise(text, hashtags="word", lower=True))


class Cnn(nn.Module):
    """Pooled filters over one, two and three words, under a stack of dense layers."""

    def __init__(self, inputs: int, outputs: int, filters: int, dense: tuple[int, ...]) -> None:
        super().__init__()
        self.ngrams = PooledConvolutions(inputs, filters, (1, 2, 3))
        widths = (self.ngrams.width, *dense)
        hidden = (nn.Sequential(nn.Linear(*pair), nn.ReLU()) for pair in pairwise(widths))
        self.dense = nn.Sequential(*hidden, nn.Linear(widths[-1], outputs))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        outputs: Tensor = self.dense(self.ngrams(vectors, mask))
        return outputs


class Gru(nn.Module):
    """A GRU's last state under one dense layer."""

    def __init__(self, inputs: int, outputs: int, hidden: int) -> None:
        super().__init__()
        self.gru = Recurrent(inputs, hidden, nn.GRU, bidirectional=False)
        self.dense = nn.Linear(hidden, outputs)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        outputs: Tensor = self.dense(self.gru.final(self.gru(vectors, mask), mask))
        return outputs


def _network(
    context: Context, architecture: Architecture, vectors: str, epochs: int, weight_decay: float
) -> TweetNetwork:
    schedule = Schedule(
        epochs, weight_decay=weight_decay, optimizer=torch.optim.RMSprop, cpu_bf16=True
    )
    return TweetNetwork(context, architecture, tokens, schedule, vectors=vectors, tuned=False)


def cnn(
    context: Context, vectors: str, epochs: int, filters: int, dense: tuple[int, ...]
) -> TweetNetwork:
    """The model ``injac-cnn``."""
    architecture = partial(Cnn, filters=filters, dense=dense)
    return _network(context, architecture, vectors, epochs, WEIGHT_DECAY)


def gru(context: Context, vectors: str, epochs: int, hidden: int) -> TweetNetwork:
    """The model ``injac-gru``."""
    return _network(context, partial(Gru, hidden=hidden), vectors, epochs, weight_decay=0.0)


def shares(scores: Sequence[float]) -> Array:
    """Weights in proportion to the scores above zero, or equal ones if there are none."""
    weights = np.maximum(scores, 0.0)
    if not weights.any():
        return np.full(len(weights), 1 / len(weights))
    return np.asarray(weights / weights.sum())


class Ensemble:
    """The mean of the SVR, the CNN and the GRU, each weighted by its score on dev."""

    def __init__(
        self,
        context: Context,
        vectors: str,
        epochs: int,
        filters: int,
        dense: tuple[int, ...],
        hidden: int,
    ) -> None:
        self.context = context
        self.members: dict[str, Model] = {
            "svr": svr(context, vectors),
            "cnn": cnn(context, vectors, epochs, filters, dense),
            "gru": gru(context, vectors, epochs, hidden),
        }
        # The SVR is fitted on dev too, so a twin that is not earns its weight for it.
        self.twin = svr(replace(context, notes={}), vectors, refit=False)

    def fit(self, train: Dataset, dev: Dataset) -> None:
        for member in self.members.values():
            member.fit(train, dev)
        scores = [1.0] * len(self.members)
        if len(dev):
            self.twin.fit(train, dev)
            judged = (self.members | {"svr": self.twin}).values()
            scores = [self.context.evaluate(dev, model.predict(dev)) for model in judged]
        self.weights = shares(scores)
        named = dict(zip(self.members, self.weights.tolist(), strict=True))
        self.context.notes.setdefault("weights", []).append(named)

    def predict(self, inputs: Dataset) -> Array:
        predictions = np.array([member.predict(inputs) for member in self.members.values()])
        return np.asarray(self.weights @ predictions)
