"""The Action's one step: turns its inputs into a run of mjc, and the run into the step's outputs.

mjc comes from the Action's own copy, through the launcher, and its home is a new folder outside the workspace.
So the checkout under review supplies neither code nor settings.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[3] / "mjc" / "agents" / "launch.py"
COMMANDS = {"file": "judge-only", "plan": "plan", "diff": "diff"}
PASSED_ON = ("task", "judges", "tier", "rule", "rubric", "dismissals", "max-cost", "max-chars", "timeout")
ONLY_IN = {"path": ("file", "plan"), "kind": ("file",), "plan": ("diff",)}


class BadInput(Exception):
    pass


def arguments(inputs: dict[str, str]) -> list[str]:
    mode = inputs["mode"]
    if mode not in COMMANDS:
        raise BadInput("the input mode must be file, plan or diff")
    for name, modes in ONLY_IN.items():
        if inputs[name] and mode not in modes:
            raise BadInput(f"the input {name} is for the mode {' or '.join(modes)}")
    for name in ("offline", "upload-sarif"):
        if inputs[name].lower() not in ("true", "false"):
            raise BadInput(f"the input {name} must be true or false")
    # --name=value, so that no value can be taken for an option.
    flags = [f"--{name}={inputs[name]}" for name in (*PASSED_ON, "kind", "plan", "on-unreviewed") if inputs[name]]
    flags += [f"--source={line.strip()}" for line in inputs["sources"].splitlines() if line.strip()]
    flags += ["--offline"] if inputs["offline"].lower() == "true" else []
    for name in ("path", "plan", "rubric", "dismissals", "sources"):
        for line in inputs[name].splitlines():
            check_stays_inside(line.strip())
    return [COMMANDS[mode], *subject(inputs), *flags]


def subject(inputs: dict[str, str]) -> list[str]:
    path, base = inputs["path"], inputs["base"]
    if inputs["mode"] != "diff":
        if not path:
            raise BadInput("the input path must name what to review")
        return [f"./{path}" if path.startswith("-") else path]
    if not base or base.startswith("-"):
        raise BadInput("the input base must name a commit or branch; only a pull request has one by default")
    return [base, "--allow-empty"]


def check_stays_inside(path: str) -> None:
    """A pull request can turn PLAN.md into a link to any file on the runner, to have it quoted in the report."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    named, real = Path(os.path.abspath(path)), Path(os.path.realpath(path))
    if named.is_relative_to(workspace) and (
        not real.is_relative_to(workspace) or (real != named and ".git" in real.relative_to(workspace).parts)
    ):
        raise BadInput(f"{path} is a link that leads out of the checkout")


def review(inputs: dict[str, str]) -> dict[str, str]:
    command = arguments(inputs)
    home = Path(tempfile.mkdtemp(prefix="mjc-", dir=os.environ.get("RUNNER_TEMP")))
    if inputs["settings"]:
        if not inputs["settings"].startswith("{"):
            raise BadInput("the input settings takes JSON text, not a path")
        (home / "settings.json").write_text(inputs["settings"], encoding="utf-8")
    launch = [sys.executable, "-I", str(LAUNCHER), "--home", str(home)]
    reports = ["--format=github", f"--report-dir={home / 'reports'}"]
    run = subprocess.run([*launch, *command, *reports], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    said = run.stderr.decode("utf-8", "replace").strip()
    document = next(home.glob("reports/*/review.json"), None)
    if document is None and run.returncode:
        raise BadInput(said.removeprefix("mjc: ") or f"mjc ended with {run.returncode}")
    print(inert(said), file=sys.stderr)
    if document is None:
        return {"verdict": "skipped", "exit-code": "0"}
    return {
        "verdict": json.loads(document.read_bytes())["verdict"],
        "exit-code": str(run.returncode),
        "sarif-file": str(document.with_suffix(".sarif")),
        "report-dir": str(document.parent),
    }


def inert(text: str) -> str:
    """Text in which the runner finds no command."""
    return text.replace("::", ": :").replace("##[", "# #[")


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    inputs = {name: (value or "").strip() for name, value in json.loads(os.environ["MJC_ACTION_INPUTS"]).items()}
    try:
        outputs = review(inputs)
    except (BadInput, OSError, ValueError) as error:
        print(f"::error title=mjc::{inert(' '.join(str(error).split())).replace('%', '%25')}")
        outputs = {"verdict": "error", "exit-code": "1"}
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as stream:
        stream.writelines(f"{name}={value}\n" for name, value in outputs.items())
    return int(outputs["exit-code"])


if __name__ == "__main__":
    raise SystemExit(main())
