import numpy as np
import pytest
import torch

from networks import assert_sound, fitted
from tar_bench import Row, Splits
from tar_bench.neural import model as neural
from tar_bench.protocols import Trial
from tar_bench_affect import V_REG
from tar_bench_affect.models import MODELS, injac, injac_networks, lozic_networks, vesinger_networks
from tar_bench_affect.models.network import Intensity

SPECS = {spec.id: spec for spec in MODELS}
EXAMPLES = [
    ({"text": ("good " if n % 2 else "bad ") * (1 + n % 5)}, 0.8 if n % 2 else 0.2)
    for n in range(96)
]
INJAC = {"filters": 8, "dense": (8,), "hidden": 8}


@pytest.mark.parametrize(
    ("model", "params"),
    [
        ("injac-cnn", INJAC),
        ("injac-gru", {"hidden": 16}),
        ("lozic-minimal", {}),
        ("lozic-small", {}),
        ("vesinger-bilstm", {"epochs": 8, "refit": False}),
    ],
)
def test_each_architecture_is_sound(model, params, vectors_file):
    assert_sound(V_REG, SPECS[model], EXAMPLES, 0.9, vectors=vectors_file, **params)


@pytest.mark.parametrize(("gold", "middle"), [([0.2, 0.4], 0.5), ([-2, 6], 2)])
def test_the_sigmoid_spans_0_to_1_or_the_training_values(gold, middle):
    head = Intensity()
    head.adapt(gold)
    assert head.decode(torch.zeros(1, 1)) == [middle]
    assert head.loss(torch.zeros(1, 1), {"target": torch.tensor([float(middle)])}) == 0


def test_each_papers_tokens():
    tweet = "@Pat don't be LATE!! #livid"
    assert lozic_networks.tokens(tweet) == ["pat", "don't", "be", "late", "livid"]
    assert injac_networks.tokens(tweet) == ["@pat", "don't", "be", "late", "!", "!", "livid"]


def test_affect_intensities_are_of_anger_fear_joy_and_sadness(tmp_path, monkeypatch):
    (path := tmp_path / "vectors.txt").write_text("rage 2 0\nglee 0 5\ncross 4 3\n")
    lexicon = dict.fromkeys(injac.EMOTIONS, ("unknown",)) | {"anger": ["rage"], "joy": ["glee"]}
    monkeypatch.setattr(injac, "empath_lexicon", lambda: lexicon)
    assert lozic_networks.affect(["cross"], str(path))[0] == pytest.approx([0.5, 0, 0.3, 0])


def test_padding_stays_out_of_batch_normalisation():
    network = lozic_networks.ConvNet(4, 1, filters=3, size=3, dropout=0, relu=True)
    vectors, mask = torch.randn(2, 9, 4), torch.arange(9) < torch.tensor([[3], [1]])
    torch.testing.assert_close(network(vectors, mask), network(vectors[:, :3], mask[:, :3]))
    assert network(vectors[1:], mask[1:]).isfinite().all()


def test_the_bilstm_reads_the_last_words_and_their_sentiments(vectors_file):
    examples = [({"text": "very very good day @pat"}, 1.0), ({"text": ""}, 0.0)]
    params = {"vectors": vectors_file, "epochs": 1, "max_words": 2}
    model, table = fitted(V_REG, SPECS["vesinger-bilstm"], examples, **params)
    full, empty = model.encode(table)
    # VADER rates "good" 1.9 out of 4, and pattern 0.7.
    assert full["scores"] == pytest.approx(np.array([[0.475, 0.7, 0.5875], [0, 0, 0]]))
    assert empty["scores"].shape == (0, 3)


def test_the_bilstm_is_trained_afresh_with_dev_for_the_epochs_that_dev_chose(
    vectors_file, monkeypatch
):
    merits, fits, optimise = iter([1, 3, 2, 2]), [], neural.optimise

    def watched(module, batches, schedule, *rest):
        notes = optimise(module, batches, schedule, *rest)
        fits.append((len(batches.examples), schedule.epochs, notes["best_epoch"]))
        return notes

    monkeypatch.setattr(neural, "optimise", watched)
    monkeypatch.setattr(vesinger_networks.LexiconNetwork, "merit", lambda *_: next(merits))
    model, _ = fitted(V_REG, SPECS["vesinger-bilstm"], EXAMPLES[:6], vectors=vectors_file, epochs=4)
    assert fits == [(6, 4, 2), (12, 2, 2)]
    assert model.context.notes.items() >= {"trained_on": "train+dev", "best_epochs": [2]}.items()


@pytest.mark.parametrize(("handcrafted", "columns"), [(True, 8 + 11), (False, 8)])
def test_the_combined_svr_learns_from_the_bilstms_states(handcrafted, columns, vectors_file):
    params = {"vectors": vectors_file, "epochs": 1, "hidden": 4, "handcrafted": handcrafted}
    model, table = fitted(V_REG, SPECS["vesinger-combined"], EXAMPLES[:30], **params)
    assert model.features(table).shape == (30, columns)
    assert model.context.evaluate(table, model.predict(table)) > 0.95


@pytest.mark.parametrize(
    ("scores", "weights"),
    [
        ([0.7, 0.8, 0.5], [0.35, 0.4, 0.25]),
        ([0.3, -0.2, 0.1], [0.75, 0, 0.25]),
        ([0, -1], [0.5] * 2),
    ],
)
def test_weights_follow_the_scores(scores, weights):
    assert injac_networks.shares(scores) == pytest.approx(weights)


def test_the_ensemble_weights_its_members_by_their_scores_on_unseen_dev_rows(
    vectors_file, monkeypatch
):
    rows = [Row(f"r{n}", *example) for n, example in enumerate(EXAMPLES[:30])]
    held = [Row(f"d{n}", row.inputs, 1 - row.gold) for n, row in enumerate(rows[:10])]
    spec, scores, judged = SPECS["injac-ensemble"], iter([0.7, 0.8, 0.5]), []

    def evaluate(table, predictions):
        judged.append(predictions)
        return next(scores)

    monkeypatch.setattr(neural.LightningModel, "merit", lambda *_: 0)
    params = {**spec.params, **INJAC, "vectors": vectors_file, "epochs": 1}
    trial = Trial(Splits(rows, held), V_REG.kind, V_REG.metric, "en", spec, params, 0, 1)
    model = trial.build(evaluate=evaluate)
    train, dev = (trial.table(part, labelled=True) for part in (rows, held))
    model.fit(train, dev)
    svr, cnn, gru = (np.array(member.predict(dev)) for member in model.members.values())
    assert model.predict(dev) == pytest.approx(0.35 * svr + 0.4 * cnn + 0.25 * gru)
    assert trial.notes["weights"] == [pytest.approx({"svr": 0.35, "cnn": 0.4, "gru": 0.25})]

    unseen = injac.svr(model.context, vectors_file, refit=False)
    unseen.fit(train, dev)
    assert judged[0] == pytest.approx(unseen.predict(dev))
    assert judged[0] != pytest.approx(svr)
