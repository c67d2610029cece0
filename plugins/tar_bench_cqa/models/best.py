"""The cards of the entries in the suite ``best``."""

from tar_bench import Lazy
from tar_bench.checkpoints import MINILM
from tar_bench.models import EMBEDDING_LINEAR, ENCODER, best, specialised

THREADS = specialised(
    ENCODER,
    summary="A cross-encoder reads the start of the question with the comment. It is blended, by "
    "weights chosen on dev, with logistic regression over the comment's n-grams, embedding, place, "
    "author and likeness to others in the thread.",
    build=Lazy("tar_bench_cqa.models.threads:build"),
    kinds=("ranking",),
    columns=("query", "text", "rank", "author", "anonymous"),
    params={**ENCODER.params, "checkpoint": MINILM, "embeddings": MINILM},
)
SIMILARITY = specialised(
    EMBEDDING_LINEAR,
    summary="Logistic regression, fitted on train and dev, over the search engine's rank and the "
    "cosines of the two questions' sentence embeddings and n-grams.",
    build=Lazy("tar_bench_cqa.models.similarity:Similarity"),
    kinds=("ranking",),
    columns=("query", "text", "search_rank"),
    params={"checkpoint": MINILM, "max_length": 128, "C": 1.0},
)

BEST = (
    best(
        THREADS,
        "thread-encoder",
        "cqa-a",
        epochs=1,
        learning_rate=1e-4,
        batch_size=16,
        max_length=96,
        frozen=2,
        pooling="mean",
    ),
    best(SIMILARITY, "question-similarity", "cqa-b"),
)
