"""Opt in with MJC_TEST_OLLAMA=127.0.0.1:11434 and MJC_TEST_MODELS=a,b,c. Minutes each on a CPU.

Small models are weak, so this checks the machinery and not their accuracy.
"""

import json

import pytest

from tests.support.cli import ROOT


@pytest.mark.parametrize(("dialect", "path"), [("ollama", ""), ("openai", "/v1")])
def test_real_models_vote_and_every_block_points_at_real_text(cli, outer_environ, dialect, path):
    if "MJC_TEST_OLLAMA" not in outer_environ:
        pytest.skip("set MJC_TEST_OLLAMA to use real models")
    limits = {"concurrency": 1, "timeout_s": 600, "max_tokens": 400, "max_issues": 2, "context": 4096}
    cli.configure(
        providers={
            "real": {"dialect": dialect, "base_url": f"http://{outer_environ['MJC_TEST_OLLAMA']}{path}", **limits}
        }
    )
    judges = ",".join(f"real:{model}" for model in outer_environ["MJC_TEST_MODELS"].split(","))
    answer, source = ROOT / "samples/bridge-answer.md", ROOT / "samples/bridge-source.md"
    with cli.start("judge-only", answer, "--source", source, "--judges", judges, "--json") as process:
        document = json.loads(process.communicate()[0])
    assert document["verdict"] != "unreviewed" and document["tokens"]["completion"] > 0
    located = [issue for issue in document["issues"] if issue["line"]]
    assert all(answer.read_text()[issue["start"] : issue["end"]] == issue["quote"] for issue in located)
    assert located or document["verdict"] in ("pass", "need_human")
