import json
from collections import Counter

import pytest

import tar_bench
from overall_project import (
    ENTRY,
    command,
    filled,
    project,
    scores,
)
from support import ROOT
from tar_bench import InputError
from tar_bench.catalog.current_project import broken_collections, broken_tasks
from tar_bench.catalog.themes import THEMES
from tar_bench.results.overall.rankings import overall_rankings
from tar_bench.results.overall.scales import misfit
from tar_bench.results.records.folder import Folder
from toys import cli, install_plugin, toy_task

pytestmark = pytest.mark.usefixtures("in_process")


def test_a_project_declares_collections_and_themes():
    top = 'tasks = ["two", "one"]\n[collection.pairs]\ntitle = "Mine"\ntasks = ["two"]'
    filled(top=top, one='themes = ["classification", "customer-care"]')
    listed = {
        each["id"]: each for each in json.loads(command("list", "collections", "--json").stdout)
    }
    assert listed["project"]["tasks"] == ["two", "one"]
    assert listed["pairs"] == {"id": "pairs", "title": "Mine", "tasks": ["two"]}
    assert "one" not in listed["classification"]["tasks"]
    assert tar_bench.get_task("one").themes == ("classification", "customer-care")
    assert scores(tar_bench.rank(collection="pairs"))["fair"] == pytest.approx(0.3)
    assert [each.collection.id for each in overall_rankings([], Folder())] == ["project", "pairs"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"top": '[collection.a]\ntasks = ["onw"]'}, "collection.a.tasks: Unknown task 'onw'"),
        ({"top": '[collection.a]\ntitle = "A"'}, "collection.a: it needs a list of tasks"),
        ({"top": '[collection."A b"]\ntasks = ["one"]'}, "collection.A b: a collection's id"),
        ({"top": '[collection.a]\ntask = ["one"]'}, "collection.a.task: Unknown key"),
        ({"top": 'tasks = ["two"]\n[collection.a]\ntasks = ["one"]'}, "one is not among the"),
        ({"top": ENTRY.format(id="overall")}, "task.overall: this is the name of a page"),
        ({"one": 'themes = ["Social media"]'}, "task.one.themes: write 'Social media' as"),
        ({"one": 'metrics = [{ function = "a.py:b", best = nan }]'}, "metrics.best: it must be"),
    ],
)
def test_a_broken_collection_is_refused_with_its_key(keys, message):
    project(**keys)
    (error,) = {**broken_tasks(), **broken_collections()}.values()
    assert message in str(error)
    assert "pairs" in [collection.id for collection in tar_bench.list_collections()]


def test_bad_usage_is_refused():
    with pytest.raises(InputError, match="either tasks or a collection"):
        tar_bench.rank("sms-spam", collection="pairs")
    with pytest.raises(InputError, match=r"Unknown collection 'pair'.*pairs"):
        tar_bench.rank(collection="pair")
    with pytest.raises(InputError, match="holds no runs"):
        tar_bench.rank()
    with pytest.raises(InputError, match="no task is left"):
        command("rank", "early-support")
    with pytest.raises(ValueError, match="themes is a tuple"):
        toy_task(themes="pairs")


def test_another_plugins_task_stays_out_of_the_built_in_collections(tmp_path):
    source = """
        from tar_bench import Data, Label, Task, hookimpl, metrics

        @hookimpl
        def tar_bench_tasks():
            facts = {"data": Data(load=print), "kind": Label(("a", "b")), "themes": ("pairs",)}
            return [Task(id="theirs", title="Theirs", metrics=(metrics.accuracy(),), **facts)]
    """
    install_plugin(tmp_path, "their_plugin", source)
    assert "theirs" in cli("list", "tasks", PYTHONPATH=tmp_path).stdout
    listed = json.loads(cli("list", "collections", "--json", PYTHONPATH=tmp_path).stdout)
    assert [tuple(each["tasks"]) for each in listed] == [
        collection.tasks for collection in tar_bench.list_collections()
    ]


def test_every_built_in_task_has_a_known_theme():
    known = {theme.id for theme in THEMES}
    assert [t.id for t in tar_bench.list_tasks() if not t.themes or set(t.themes) - known] == []


def test_each_built_in_collection_ranks_several_models():
    rankings = overall_rankings([], Folder(ROOT / "leaderboards"))
    ids = [ranking.collection.id for ranking in rankings]
    assert ids == ["general", "classification", "social-media", "pairs", "multilingual"]
    for ranking in rankings:
        assert len(ranking.rows) >= 4
        assert not ranking.left_out


def test_one_model_can_fill_the_multilingual_collection_which_is_not_in_general():
    collections = {each.id: set(each.tasks) for each in tar_bench.list_collections()}
    tasks = list(map(tar_bench.get_task, collections["multilingual"]))
    groups = Counter(task.track.group for task in tasks)
    assert groups == {"afrisenti": 12, "brighter": 20, "brighter-intensity": 3, "semrel": 8}
    assert not any(misfit(task, tar_bench.get_model("tfidf-linear")) for task in tasks)
    assert len(collections["general"]) == 16
    assert collections["general"].isdisjoint(collections["multilingual"])
