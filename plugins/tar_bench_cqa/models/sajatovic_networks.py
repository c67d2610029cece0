"""Šajatović, Radman and Puljić: a shared encoder, six matchings and source2token attention."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor, nn
from torch.nn import functional

from tar_bench import Context
from tar_bench.features.base import choice
from tar_bench.features.tokens import tokenize
from tar_bench.neural.batches import Batch, Example, collate
from tar_bench.neural.heads import Relevance
from tar_bench.neural.layers import Convolution, Recurrent, max_pool, mean_pool
from tar_bench.neural.model import LightningModel
from tar_bench.neural.training import Schedule
from tar_bench.neural.words import WordEmbedding
from tar_bench_cqa.models.extras import with_part1

POOLINGS = {"max": max_pool, "mean": mean_pool}
OPTIMIZERS = {"adam": None, "adadelta": partial(torch.optim.Adadelta, rho=0.95)}
PATIENCE = 2
BANDS = 2
"""A batch's texts are encoded in this many groups of like length, to spend less on padding."""


class Encoder(nn.Module):
    """Layers that each feed the next. The encoding joins the pooled outputs of them all."""

    def __init__(self, layers: Sequence[nn.Module], pooling: str) -> None:
        super().__init__()
        self.layers, self.pool = nn.ModuleList(layers), POOLINGS[pooling]

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        levels = []
        for layer in self.layers:
            states = layer(states, mask)
            levels.append(self.pool(states, mask))
        return torch.cat(levels, -1)


class EluConvolution(Convolution):
    """A convolution followed by ELU."""

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return functional.elu(super().forward(states, mask))


def bigru(inputs: int, hidden: int) -> list[nn.Module]:
    """The layers of the recurrent encoder."""
    return [Recurrent(width, hidden, nn.GRU) for width in (inputs, 2 * hidden)]


def convnet(inputs: int, hidden: int) -> list[nn.Module]:
    """The layers of the convolutional encoder."""
    return [EluConvolution(width, hidden, 3) for width in (inputs, hidden, hidden, hidden)]


ENCODERS = {"bigru": bigru, "convnet": convnet}


def matchings(u: Tensor, v: Tensor) -> Tensor:
    """The paper's six ways to set a query's encoding against a candidate's, side by side."""
    return torch.cat([u, torch.maximum(u, v), (u + v) / 2, u * v, u - v, v], -1)


class Source2Token(nn.Module):
    """Cuts a vector into pieces and averages them, with a softmax of its own for each feature."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.scores = nn.Sequential(nn.Linear(width, width), nn.ELU(), nn.Linear(width, width))

    def forward(self, vectors: Tensor) -> Tensor:
        pieces = vectors.reshape(*vectors.shape[:-1], -1, self.width)
        context: Tensor = (self.scores(pieces).softmax(-2) * pieces).sum(-2)
        return context


class Matcher(nn.Module):
    """Gives a logit for each candidate of each query.

    An example's ``words`` are its query's and then each candidate's, and ``lengths`` parts them.
    """

    def __init__(
        self, embedding: WordEmbedding, encoder: Encoder, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.embedding, self.encoder = embedding, encoder
        self.dropout = nn.Dropout(dropout)
        self.attention = Source2Token(hidden)
        self.classifier = nn.Linear(hidden, 1)

    def encodings(self, words: Tensor, lengths: Tensor) -> Tensor:
        """A vector for each of the texts that lie end to end in ``words``."""
        texts, order = torch.split(words, lengths.tolist()), lengths.argsort(stable=True)
        parts = []
        for band in order.chunk(BANDS):
            padded = collate([{"ids": texts[number]} for number in band.tolist()])
            mask = padded["ids_mask"].to(words.device)
            parts.append(self.encoder(self.embedding(padded["ids"]), mask))
        return torch.cat(parts)[order.argsort()]

    def forward(self, batch: Batch) -> Tensor:
        real = batch["lengths_mask"]
        found = self.encodings(batch["words"][batch["words_mask"]], batch["lengths"][real])
        texts = found.new_zeros(*real.shape, found.shape[-1]).index_put((real,), found)
        v = texts[:, 1:]
        u = texts[:, :1].expand_as(v)
        context = self.attention(self.dropout(matchings(u, v)))
        logits: Tensor = self.classifier(context).squeeze(-1)
        return logits


class Pointwise(Relevance):
    """Binary cross-entropy over the candidates of a batch of queries."""

    def loss(self, outputs: Tensor, batch: Batch) -> Tensor:
        real = batch["target_mask"]
        return super().loss(outputs[real], {"target": batch["target"][real]})


def _queries(table: Dataset) -> list[list[int]]:
    """The rows of each query."""
    keys = list(zip(table["group"][:], table["query"][:], strict=True))
    return [list(rows) for _, rows in groupby(range(len(keys)), keys.__getitem__)]


class Ranker(LightningModel):
    """An example is a query with all its candidates, so that the query is encoded only once."""

    tunes_on_dev = True

    def __init__(
        self,
        context: Context,
        encoder: str,
        pooling: str,
        vectors: str,
        width: int,
        hidden: int,
        max_words: int,
        dropout: float,
        epochs: int,
        batch_size: int,
        optimizer: str,
        learning_rate: float,
        part1: bool,
    ) -> None:
        choice("pooling", pooling, POOLINGS)
        choice("optimizer", optimizer, OPTIMIZERS)
        schedule = Schedule(
            epochs,
            PATIENCE,
            batch_size,
            learning_rate,
            optimizer=OPTIMIZERS[optimizer],
            cpu_bf16=True,
        )
        super().__init__(context, schedule, Pointwise())
        self.layers, self.pooling, self.vectors = ENCODERS[encoder], pooling, vectors
        self.width, self.hidden, self.max_words = width, hidden, max_words
        self.dropout, self.part1 = dropout, part1

    def words(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's first tokens, in lower case."""
        return [tokenize(text.lower())[: self.max_words] for text in texts]

    def fit(self, train: Dataset, dev: Dataset) -> None:
        if self.part1:
            train = with_part1(self.context, train)
        super().fit(train, dev)

    def network(self, train: Dataset) -> nn.Module:
        texts = self.words([*dict.fromkeys(train["query"][:]), *train["text"][:]])
        language = self.context.language
        self.embedding = WordEmbedding(texts, self.vectors, language, self.width, tuned=False)
        encoder = Encoder(self.layers(self.embedding.width, self.hidden), self.pooling)
        return Matcher(self.embedding, encoder, self.hidden, self.dropout)

    def encode(self, table: Dataset) -> list[Example]:
        queries, rows = table["query"][:], _queries(table)
        asked = self.embedding.ids(self.words([queries[first] for first, *_ in rows]))
        candidates = self.embedding.ids(self.words(table["text"][:]))
        examples: list[Example] = []
        for query, own in zip(asked, rows, strict=True):
            texts = [query, *(candidates[row] for row in own)]
            examples.append({"words": torch.cat(texts), "lengths": list(map(len, texts))})
        return examples

    def gold(self, table: Dataset) -> list[list[int]]:
        labels = table["label"][:]
        return [[labels[row] for row in rows] for rows in _queries(table)]

    def decode(self, table: Dataset, outputs: Sequence[Tensor]) -> list[Any]:
        pairs = zip(outputs, _queries(table), strict=True)
        return self.head.decode([logit for out, rows in pairs for logit in out[: len(rows), None]])
