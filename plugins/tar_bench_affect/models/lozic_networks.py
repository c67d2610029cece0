"""Lozić and Markušić: ConvNets of one layer, over word vectors and affect intensities."""

from collections.abc import Sequence
from functools import partial

from torch import Tensor, nn

from tar_bench import Context
from tar_bench.metrics.sums import Array
from tar_bench.neural.layers import Convolution, mean_pool
from tar_bench.neural.training import Schedule
from tar_bench_affect.models.injac import GradedEmotions
from tar_bench_affect.models.network import LexiconNetwork
from tar_bench_affect.subtasks import EMOTIONS

# What Keras's tokeniser removes by default.
FILTERED = str.maketrans(dict.fromkeys('!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~', " "))


def tokens(text: str) -> list[str]:
    """A tweet's words, as Keras's tokeniser gives them."""
    return text.lower().translate(FILTERED).split()


def affect(words: Sequence[str], vectors: str) -> Array:
    """Each word's intensity of anger, fear, joy and sadness."""
    graded = GradedEmotions(vectors)
    return graded.transform(words)[:, [graded.columns().index(name) for name in EMOTIONS]]


class ConvNet(nn.Module):
    """A convolution, batch normalisation and dropout, averaged over the words."""

    def __init__(
        self, inputs: int, outputs: int, filters: int, size: int, dropout: float, relu: bool
    ) -> None:
        super().__init__()
        self.activation = nn.ReLU() if relu else nn.Identity()
        self.convolution = Convolution(inputs, filters, size)
        self.normalisation = nn.BatchNorm1d(filters)
        self.dropout = nn.Dropout(dropout)
        self.dense = nn.Linear(filters, outputs)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        maps = self.activation(self.convolution(vectors, mask))
        # Padding must stay out of the batch's statistics, and one word alone has none.
        words = maps[mask]
        self.normalisation.train(self.training and len(words) > 1)
        maps = maps.masked_scatter(mask[..., None], self.dropout(self.normalisation(words)))
        outputs: Tensor = self.dense(mean_pool(maps, mask))
        return outputs


def convnet(
    context: Context,
    vectors: str,
    width: int,
    epochs: int,
    filters: int,
    size: int,
    dropout: float,
    relu: bool,
) -> LexiconNetwork:
    """The paper's network, in any of its three sizes."""
    return LexiconNetwork(
        context,
        partial(ConvNet, filters=filters, size=size, dropout=dropout, relu=relu),
        tokens,
        partial(affect, vectors=vectors),
        Schedule(epochs),
        vectors=vectors,
        width=width,
        tuned=False,
    )
