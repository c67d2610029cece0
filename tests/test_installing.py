"""tar-bench as users get it: built, and installed outside the checkout beside a new plugin."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import ROOT
from tar_bench.testing import CHECKS

OFFLINE = ["--quiet", "--no-index", "--no-build-isolation"]


@pytest.fixture
def shell(tmp_path, home):
    """Runs programs of a new environment that has our libraries, but not tar-bench."""
    venv.create(tmp_path / "env")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "tar_bench" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    (tmp_path / "empty").mkdir()

    def run(program, *arguments, cwd=tmp_path):
        command = [tmp_path / "env/bin" / program, *arguments]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_samples_and_a_new_plugin(shell, tmp_path, origin):
    if origin == "wheel":
        build = [sys.executable, "-m", "pip", "wheel", *OFFLINE, "--no-deps", ROOT]
        subprocess.run(build, cwd=tmp_path, check=True)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    shell("python", "-m", "pip", "install", *OFFLINE, source)
    assert list(tmp_path.glob("env/lib/*/site-packages/tar_bench/py.typed"))

    shell("tar-bench", "new", "my-task")
    shell("python", "-m", "pip", "install", *OFFLINE, "-e", "my-task")
    empty = tmp_path / "empty"
    tasks, count = (["--all"], 29 + 1) if origin == "wheel" else (["ddi-ner", "my-task"], 2)
    results = json.loads(shell("tar-bench", "run", *tasks, "--sample", "--json", cwd=empty))
    assert {(result["status"], result["data"]) for result in results} == {("ok", "sample")}
    assert len({result["task"] for result in results}) == count
    shell("tar-bench", "leaderboard", "--sample", "--html", "site", cwd=empty)
    assert len(list(empty.glob("site/*.html"))) == count + 1

    if origin == "wheel":
        assert "my-task" in shell("tar-bench", "list")
        shell("tar-bench", "run", "my-task", cwd=empty)
        assert "tfidf-linear" in (empty / "leaderboards/my-task.md").read_text()
        assert f"{len(CHECKS) + 1} passed" in shell(
            "python", "-m", "pytest", cwd=tmp_path / "my-task"
        )
