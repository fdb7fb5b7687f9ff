"""The library, and the shape of the package."""

import ast
import asyncio
import json
import pickle

import pytest

import mjc
from mjc.testing import ScriptedJudge
from tests.support.cli import CONTENT, ROOT, wait_until
from tests.support.server import HANG, issue

LAYERS = [
    {"records", "errors", "text", "masking", "shapes"},
    {"files", "rewrite", "settings", "providers", "store"},
    {"verifier", "arbiter"},
    {"committee", "factcheck"},
    {"pipeline"},
    {"repair", "bench", "deliberation", "batch", "reports", "checkup", "changes", "dispositions", "demo"},
    {"cli", "web", "mcp", "agents", "library", "testing", "__init__", "__main__"},
]


def test_verify_gives_lines_and_columns():
    (found,) = mjc.verify("Sums:\nwe have 2 + 2 = 5 rooms.")
    assert (found.line, found.status) == (2, "certain") and "4" in found.suggestion


def test_a_review_carries_the_documents_names_and_survives_a_round_trip():
    judges = [ScriptedJudge("revise", issues=[issue("opened in 1958")]) for _ in range(3)]
    events = []
    review = mjc.review(CONTENT, "Describe it.", judges=judges, on_event=events.append)
    document = json.loads(json.dumps(review.to_dict()))
    assert (review.verdict, review.issues[0].line, review.votes["revise"]) == ("revise", 2, 3)
    assert all(hasattr(review, name) for name in document)
    assert mjc.Review.from_dict(document).to_dict() == document and pickle.loads(pickle.dumps(review)) == review
    assert (events[0].kind, events[-1].kind) == ("started", "finished")


def test_a_backend_that_raises_abstains():
    review = mjc.review(CONTENT, judges=[ScriptedJudge(RuntimeError("no GPU"))])
    assert review.verdict == "unreviewed" and "no GPU" in review.rounds[0].opinions[0].error


def test_an_unknown_option_suggests_the_nearest():
    with pytest.raises(mjc.MjcError, match="'judges'"):
        mjc.review(CONTENT, judge="x")


def test_cancelling_areview_ends_the_review(cli, server):
    server.script(a=HANG)

    async def start_and_cancel():
        task = asyncio.create_task(mjc.areview(CONTENT, judges="lab:a"))
        await asyncio.to_thread(wait_until, lambda: server.seen)
        task.cancel()

    asyncio.run(start_and_cancel())
    assert "cancelled" in cli("show", "last", "--json").json["reason"]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down_and_the_pure_layer_imports_only_the_ground():
    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    wrong = []
    for path in (ROOT / "mjc").rglob("*.py"):
        own = path.relative_to(ROOT / "mjc").parts[0].removesuffix(".py")
        pure = own in LAYERS[2]
        for name in imports_of(path):
            top, _, rest = name.partition(".")
            part = rest.partition(".")[0]
            if top == "mjc" and part not in (own, "__version__") and height[part] > (0 if pure else height[own]):
                wrong.append((str(path), name))
            if pure and top in ("os", "sys", "time", "socket", "pathlib", "subprocess", "sqlite3"):
                wrong.append((str(path), name))
    assert wrong == []
