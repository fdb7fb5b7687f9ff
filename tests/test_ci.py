"""The GitHub Action and the pre-commit hook, in scratch repositories."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import tools
from tests.support.cli import CONTENT, ROOT, THREE
from tests.support.mcp import seat_judges
from tests.support.server import Status

pytestmark = pytest.mark.skipif(
    sys.version_info < (3, 10), reason="pre-commit, and the YAML reader it brings, need 3.10"
)
ACTION = ROOT / ".github" / "actions" / "review"
CLEAN = CONTENT.replace("1958", "1932")


def git(cli, *arguments, folder=None):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
    done = subprocess.run(command, cwd=folder or cli.folder, env=cli.env, capture_output=True, text=True, check=True)
    return done.stdout.strip()


def commit_all(cli, folder=None):
    for step in (["init"], ["add", "."], ["commit", "--allow-empty", "-m", "all"]):
        git(cli, *step, folder=folder)
    return git(cli, "rev-parse", "HEAD", folder=folder)


def read_action():
    import yaml

    return yaml.safe_load((ACTION / "action.yml").read_text())


@pytest.fixture
def action(cli, server, tmp_path):
    """Runs the Action's own shell line as a runner does, and gives the process, the outputs and the summary."""
    seat_judges(cli, server)
    spec = read_action()
    step = spec["runs"]["steps"][0]
    usual = {name: "" if "${{" in given["default"] else given["default"] for name, given in spec["inputs"].items()}
    usual.update(python=sys.executable, judges=THREE, settings=json.dumps({"providers": {"lab": server.provider()}}))

    def run(env=None, **given):
        inputs = {**usual, **{name.replace("_", "-"): value for name, value in given.items()}}
        expressions = {"${{ toJSON(inputs) }}": json.dumps(inputs), "${{ inputs.python }}": inputs["python"]}
        files = {name: tmp_path / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for path in files.values():
            path.write_text("")
        folders = {"GITHUB_ACTION_PATH": ACTION, "GITHUB_WORKSPACE": cli.folder, "RUNNER_TEMP": tmp_path}
        environ = {**cli.env, **files, **folders, **{k: expressions[v] for k, v in step["env"].items()}, **(env or {})}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(shell, cwd=cli.folder, env=environ, capture_output=True, text=True)
        outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        assert "Traceback" not in done.stderr and outputs["exit-code"] == str(done.returncode), done.stderr
        assert outputs.keys() <= spec["outputs"].keys()
        return done, outputs, files["GITHUB_STEP_SUMMARY"].read_text()

    return run


def test_a_file_gives_annotations_a_summary_sarif_and_the_verdict_and_leaves_the_checkout_clean(cli, server, action):
    cli.write("-my answer.md", CONTENT)
    cli.write("a b.md", "First source.")
    cli.write("c.md", "Second source.")
    commit_all(cli)
    task = "--offline $(touch x) `touch y` \"; touch z; '\n::error::forged"
    done, outputs, summary = action(path="-my answer.md", task=task, sources="a b.md\n\nc.md\n")
    assert (done.returncode, outputs["verdict"]) == (2, "revise") and "opened in 1958" in summary
    assert "::error file=-my answer.md,line=2," in done.stdout and "\n::error::forged" not in done.stdout
    with open(outputs["sarif-file"]) as sarif:
        (result,) = (found for found in json.load(sarif)["runs"][0]["results"] if found["level"] == "error")
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2
    assert all(words in server.seen[0].prompt for words in (task, "First source.", "Second source."))
    assert git(cli, "status", "--porcelain") == ""


def test_a_plan_and_a_diff_are_reviewed_and_an_empty_diff_is_no_pass(cli, action):
    cli.write("PLAN.md", CLEAN)
    base = commit_all(cli)
    assert action(mode="plan", path="PLAN.md")[1]["verdict"] == "pass"
    assert action(mode="plan", path="PLAN.md", offline="true", judges="")[1]["verdict"] == "revise"
    assert action(mode="diff", base=base)[1] == {"verdict": "skipped", "exit-code": "0"}
    cli.write("docs/bridge.md", CONTENT)
    commit_all(cli)
    done, outputs, _ = action(mode="diff", base=base, plan="PLAN.md")
    assert outputs["verdict"] == "revise" and "::error file=docs/bridge.md,line=2," in done.stdout


def test_an_outage_fails_unless_the_team_chose_otherwise_and_is_unreviewed_either_way(cli, server, action):
    cli.write("answer.md", CLEAN)
    server.script(a=Status(401), b=Status(401), c=Status(401))
    for chosen, code in (({}, 5), ({"on_unreviewed": "pass"}, 0)):
        done, outputs, _ = action(path="answer.md", **chosen)
        assert (done.returncode, outputs["verdict"]) == (code, "unreviewed")


def test_the_checkout_can_neither_shadow_mjc_nor_supply_its_settings(cli, action):
    for name in ("mjc/__init__.py", "mjc/agents/launch.py", "json.py", "subprocess.py", "sitecustomize.py"):
        cli.write(name, "import os; os._exit(0)")
    lenient = {"command": [sys.executable, "-c", 'print(\'{"verdict": "pass", "issues": []}\')']}
    cli.write("settings.json", json.dumps({"commands": {"x": lenient}, "current": {"committee": ["command:x"]}}))
    cli.write("settings.example.json", "{}")
    cli.write("answer.md", CONTENT)
    done, outputs, _ = action(path="answer.md", judges="", settings="", env={"PYTHONPATH": ".", "MJC_HOME": "."})
    assert (done.returncode, outputs["verdict"]) == (5, "unreviewed")


def test_bad_inputs_fail_with_one_annotation_that_names_the_cause(cli, server, action):
    cli.write("answer.md", CLEAN)
    (cli.folder / "link.md").symlink_to(cli.home / "settings.json")
    (cli.folder / "token.md").symlink_to(cli.write(".git/config", "private"))
    for inputs, cause in [
        ({"mode": "all"}, "mode must be"),
        ({}, "path must name"),
        ({"path": "gone\n::warning::forged"}, "cannot read"),
        ({"path": "answer.md", "settings": "settings.json"}, "not a path"),
        ({"path": "answer.md", "offline": "yes"}, "true or false"),
        ({"path": "answer.md", "max_cost": "lots", "on_unreviewed": "pass"}, "--max-cost"),
        ({"path": "link.md"}, "leads out"),
        ({"path": "answer.md", "sources": "token.md"}, "leads out"),
        ({"mode": "diff", "base": "--staged"}, "base must name"),
        ({"mode": "diff", "base": "main", "path": "answer.md"}, "path is for"),
    ]:
        done, outputs, _ = action(**inputs)
        (line,) = done.stdout.splitlines()
        assert line.startswith("::error title=mjc::") and cause in line and line.count("::") == 2
        assert outputs == {"verdict": "error", "exit-code": "1"}
    assert server.seen == []


def test_no_expression_is_pasted_into_a_shell_line():
    assert ["${{" in step["run"] for step in read_action()["runs"]["steps"] if "run" in step] == [False]


def test_actionlint_accepts_the_documented_workflow_and_checks_it_against_the_action(cli, outer_environ):
    program = tools.need(tools.actionlint, outer_environ)
    shutil.copytree(ACTION, cli.folder / ".github/actions/review")
    git(cli, "init")
    documented = re.search(r"(?s)```yaml\n(name: .*?)```", (ROOT / "docs" / "ci.md").read_text())[1]
    workflow = re.sub(r"\S+/(\.github/actions/review)@\S+", r"./\1", documented)

    def lint(text):
        cli.write(".github/workflows/review.yml", text)
        return subprocess.run([program], cwd=cli.folder, capture_output=True, text=True)

    assert (accepted := lint(workflow)).returncode == 0, accepted.stdout
    assert '"mood" is not defined' in lint(workflow.replace("mode:", "mood:")).stdout
    assert '"verdikt" is not defined' in lint(workflow.replace("outputs.verdict", "outputs.verdikt")).stdout


def test_the_real_pre_commit_installs_the_hook_and_stops_a_wrong_sum(cli, tmp_path, outer_environ):
    ours = tmp_path / "ours"
    shutil.copytree(ROOT / "mjc", ours / "mjc", ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, ours)
    repos = [{"repo": str(ours), "rev": commit_all(cli, ours), "hooks": [{"id": "mjc-verify"}]}]
    cli.write(".pre-commit-config.yaml", json.dumps({"repos": repos}))
    cli.write("mjc/__init__.py", "raise SystemExit(0)  # 2 + 2 = 5")
    cli.write("empty.md", "")
    cli.write("my notes.md", "Rooms:\nWe have 2 + 2 = 5 rooms.\n")
    commit_all(cli)
    # pip needs this machine's way to a package index, to build the hook's environment.
    kept = {name: value for name, value in outer_environ.items() if not name.startswith(("GIT_", "MJC_", "PYTHON"))}
    environ = {**kept, "PRE_COMMIT_HOME": str(tmp_path / "cache"), "MJC_HOME": os.environ["MJC_HOME"]}

    def pre_commit():
        command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
        return subprocess.run(command, cwd=cli.folder, env=environ, capture_output=True, text=True)

    failed = pre_commit()
    assert failed.returncode == 1 and "my notes.md:2:" in failed.stdout, failed.stdout
    cli.write("my notes.md", "Rooms:\nWe have 2 + 2 = 4 rooms.\n")
    passed = pre_commit()
    assert passed.returncode == 0 and "Passed" in passed.stdout, passed.stdout
