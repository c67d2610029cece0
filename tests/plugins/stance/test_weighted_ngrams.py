import numpy as np
import pytest
from scipy import sparse

from networks import fitted
from tar_bench import Label, MisfitError, ModelSpec
from tar_bench_stance.models.weighted_ngrams import WeightedNgrams, evidence
from toys import toy_task

KIND = Label(("FAVOR", "AGAINST", "NEUTRAL"))


class Alone(WeightedNgrams):
    fit, predict = WeightedNgrams.learn, WeightedNgrams.scores


SPEC = ModelSpec(id="alone", summary="", build=Alone, kinds=("label",))


def test_an_ngram_weighs_by_its_log_count_ratio():
    features = sparse.csr_matrix([[0.3, 0.9, 0], [0.2, 0.1, 0], [0.5, 0, 0.4], [0.5, 0, 0.1]])
    weights = evidence(features, np.array([True, True, False, False]))
    assert weights == pytest.approx(np.sqrt([0, np.log(3), np.log(3)]))


@pytest.mark.parametrize("labels", [["AGAINST", "FAVOR"], ["AGAINST", "AGAINST"]])
def test_case_counts_and_a_label_that_training_lacks_is_never_chosen(labels):
    texts = [{"text": "#JUDICI ja"}, {"text": "#judici ja"}]
    model, train = fitted(toy_task(kind=KIND), SPEC, list(zip(texts, labels, strict=True)) * 3)
    assert [KIND.labels[best] for best in model.predict(train).argmax(1)] == labels * 3


def test_ordered_labels_are_a_misfit():
    with pytest.raises(MisfitError, match="ordered"):
        fitted(toy_task(kind=Label(KIND.labels, ordered=True)), SPEC, [({"text": "a"}, "FAVOR")])
