"""Installed outside the checkout, mjc does the same and brings nothing else."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.cli import ROOT, scrubbed


def run(*command, env, cwd=None):
    return subprocess.run(list(map(str, command)), env=env, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_mjc_reviews_with_its_own_data_and_no_other_package(tmp_path, home, outer_environ, source):
    copy, folder = tmp_path / "copy", tmp_path / "venv"
    shutil.copytree(ROOT / "mjc", copy / "mjc", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    pip = (sys.executable, "-m", "pip")
    outer_environ.pop("PYTHONPATH", None)
    if source == "wheel":
        built = run(*pip, "wheel", "--no-deps", "-w", tmp_path / "dist", copy, env=outer_environ)
        assert built.returncode == 0, built.stderr
        (target,) = (tmp_path / "dist").iterdir()
    else:
        for step in ("init", "add .", "-c user.name=t -c user.email=t@example.com commit -m all"):
            assert run("git", *step.split(), env=scrubbed(home), cwd=copy).returncode == 0
        target = f"git+{copy.as_uri()}"
    venv.create(folder)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    installed = run(*pip, "--python", folder, "install", target, env=outer_environ, cwd=home)
    assert installed.returncode == 0, installed.stderr

    packages = [path.name.split("-")[0] for path in folder.glob("[lL]ib/**/*.dist-info")]
    shipped = {path.relative_to(copy) for path in (copy / "mjc").rglob("*") if path.is_file()}
    (site,) = folder.glob("[lL]ib/**/site-packages")
    assert packages == ["multi_judge_consensus"] and [path for path in shipped if not (site / path).exists()] == []

    env = {name: value for name, value in scrubbed(home).items() if name not in ("PYTHONPATH", "MJC_HOME")}
    result = run(scripts / "mjc", "judge-only", ROOT / "samples/report.md", "--json", env=env, cwd=home)
    assert (result.returncode, [issue["line"] for issue in json.loads(result.stdout)["issues"]]) == (2, [3, 5, 7])
    assert (home / ".mjc/logs/mjc.sqlite3").exists()
