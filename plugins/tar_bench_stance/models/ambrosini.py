"""Ambrosini and Nicolò: switchable preprocessing, a sentence matrix, and one of five networks."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, pstdev
from typing import Any

from datasets import Dataset
from torch import nn

from tar_bench import Context, InputError
from tar_bench.features.terms import Terms
from tar_bench.features.text import Normaliser
from tar_bench.neural.text import Architecture, TextNetwork
from tar_bench.neural.training import Schedule
from tar_bench_stance.models.ambrosini_networks import Cnn, Kim, Lstm

BATCH_SIZE, PATIENCE = 64, 2


def preprocessing(
    language: str, stem: bool, drop_stop_words: bool, **steps: Any
) -> Callable[[str], list[str]]:
    """From a tweet to its tokens. ``steps`` are those of a ``Normaliser``."""
    normaliser = Normaliser(**steps)
    stemmer = "snowball" if stem else "none"
    terms = Terms(drop_stop_words=drop_stop_words, stemmer=stemmer, language=language)
    return lambda tweet: terms.lists(normaliser.transform([tweet]))[0]


class TweetNetwork(TextNetwork):
    """Reads ``length`` tokens. "train" is the training tweets' mean length plus its deviation."""

    def __init__(
        self,
        context: Context,
        architecture: Architecture,
        *,
        vectors: str,
        width: int,
        length: int | str,
        epochs: int,
        learning_rate: float,
        **steps: Any,
    ) -> None:
        if length != "train" and not (type(length) is int and length > 0):
            raise InputError("length must be 'train' or a number of tokens above 0")
        tokenize = preprocessing(context.language, **steps)
        schedule = Schedule(epochs, PATIENCE, BATCH_SIZE, learning_rate, cpu_bf16=True)
        super().__init__(context, architecture, tokenize, schedule, vectors=vectors, width=width)
        self.length = length if isinstance(length, int) else None

    def tokens(self, texts: Sequence[str]) -> list[Sequence[str]]:
        return [words[: self.length] for words in super().tokens(texts)]

    def network(self, train: Dataset) -> nn.Module:
        if self.length is None:
            lengths = [len(words) for words in self.words(train)]
            self.length = self.context.notes["length"] = round(fmean(lengths) + pstdev(lengths))
        return super().network(train)


def cnn(
    context: Context, filters: int, size: int, hidden: int, dropout: float, **rest: Any
) -> TweetNetwork:
    """The model ``ambrosini-cnn``."""
    architecture = partial(Cnn, filters=filters, size=size, hidden=hidden, dropout=dropout)
    return TweetNetwork(context, architecture, **rest)


def lstm(
    context: Context, hidden: int, bidirectional: bool, dropout: float, **rest: Any
) -> TweetNetwork:
    """The models ``ambrosini-lstm`` and ``ambrosini-bilstm``."""
    architecture = partial(Lstm, hidden=hidden, bidirectional=bidirectional, dropout=dropout)
    return TweetNetwork(context, architecture, **rest)


def kim(
    context: Context,
    filters: int,
    dilation: int,
    noise: float,
    batch_norm: bool,
    dropout: float,
    **rest: Any,
) -> TweetNetwork:
    """The models ``ambrosini-kim`` and ``ambrosini-dilated-kim``."""
    architecture = partial(
        Kim, filters=filters, dilation=dilation, noise=noise, batch_norm=batch_norm, dropout=dropout
    )
    return TweetNetwork(context, architecture, **rest)
