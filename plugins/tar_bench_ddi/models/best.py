"""The cards of the entries in the suite ``best``, and of a cheaper one outside it."""

from dataclasses import replace

from tar_bench import Lazy
from tar_bench.checkpoints import DEEP_MINILM, MINILM
from tar_bench.models import ENCODER, best, specialised
from tar_bench_ddi.models import PAIR_COLUMNS

NAMES = specialised(
    ENCODER,
    summary="Averages, for each token, the tag probabilities of a fine-tuned encoder and of "
    "`crf-tagger`, with a weight chosen on dev.",
    build=Lazy("tar_bench_ddi.models.encoder_crf:EncoderCrf"),
    kinds=("spans",),
    columns=("text",),
)
PAIRS = specialised(
    ENCODER,
    summary="Rules drop the pairs that hardly ever interact: a drug with itself, and members of "
    "one list. On the rest, an encoder that reads the blinded sentence is blended with "
    "`blinded-linear`, by weights chosen on dev.",
    build=Lazy("tar_bench_ddi.models.blinded_encoder:Filtered"),
    kinds=("label",),
    columns=PAIR_COLUMNS,
)
SMALL_PAIRS = best(
    PAIRS,
    "blinded-encoder",
    "ddi-relations",
    checkpoint=MINILM,
    frozen=0,
    epochs=1,
    batch_size=16,
    learning_rate=1.5e-4,
    max_length=96,
    pooling="mean",
)

BEST = (
    best(
        NAMES,
        "encoder-crf",
        "ddi-ner",
        checkpoint=MINILM,
        frozen=0,
        epochs=2,
        learning_rate=3e-4,
        batch_size=16,
        max_length=256,
    ),
    replace(SMALL_PAIRS, suite=None),
    best(
        SMALL_PAIRS,
        "blinded-encoder-deep",
        "ddi-relations",
        checkpoint=DEEP_MINILM,
        frozen=2,
        epochs=3,
        learning_rate=1e-4,
    ),
)
