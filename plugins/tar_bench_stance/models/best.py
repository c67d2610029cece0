"""The cards of the entries in the suite ``best``."""

from tar_bench import Lazy
from tar_bench.checkpoints import MULTILINGUAL_MINILM
from tar_bench.models import EMBEDDING_NGRAMS, best, specialised
from tar_bench_stance.models import TASKS

WEIGHTED = specialised(
    EMBEDDING_NGRAMS,
    summary="Blends `embedding-linear` with an SVM for each label, by weights chosen on dev. The "
    "SVMs read the n-grams of `tfidf-linear` and others that keep their case, each scaled by what "
    "it tells of the label under naive Bayes.",
    build=Lazy("tar_bench_stance.models.weighted_ngrams:build"),
    kinds=("label",),
    columns=("text",),
)

BEST = (
    best(
        WEIGHTED,
        "stance-blend",
        *TASKS,
        checkpoint=MULTILINGUAL_MINILM,
        max_length=64,
        layers=6,
    ),
)
