"""`mjc batch` and `review_many`, against scripted models."""

import csv
import io
import json
import multiprocessing
import os
import pickle
import re
import signal
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import mjc
from mjc.testing import ScriptedJudge
from tests.support.cli import ROOT, THREE, wait_until
from tests.support.server import HANG, PASS, Reply, Status, objects

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file limits")
ONE = ("--judges", "lab:a", "--no-cache")  # with no cache, only resuming can spare a call


def texts(number):
    return [f"Item {n} is fine." for n in range(1, number + 1)]


def item(seen):
    return int(re.search(r"Item (\d+)", seen.prompt)[1])


def asked(server):
    """The rows that were asked about since the last time."""
    seen, server.seen = server.seen, []
    return sorted(map(item, seen))


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def rows(cli, server):
    server.script(a=PASS, b=PASS, c=PASS)
    cli.configure(models={f"lab:{name}": {"input": 100, "output": 1} for name in "abc"})  # a call costs $0.01002
    return lambda listed: cli.write("rows.jsonl", "".join(json.dumps({"output": text}) + "\n" for text in listed))


def test_the_sample_gives_a_result_for_each_row_in_order(cli, server):
    def judge(seen):
        return objects("1958", type="logical_error") if "1958" in seen.prompt else Reply(PASS, delay_s=0.1)

    server.script(a=judge, b=judge, c=judge)
    result = cli("batch", ROOT / "samples" / "answers.csv", "--judges", THREE)
    found = [(r["row"], r["row_id"], r["verdict"], r["decided_by"]) for r in lines(result.out)]
    assert found == [
        (1, "opened", "pass", "committee"),
        (2, "late", "revise", "committee"),
        (3, "spans", "revise", "verifier"),
        (4, "engineer", "pass", "committee"),
    ]
    assert result.code == 2 and "2 pass, 2 revise" in result.err
    assert any("Who built it?" in seen.prompt and "chief engineer" in seen.prompt for seen in server.seen)
    assert cli("show", lines(result.out)[1]["id"], "--json").json["verdict"] == "revise"


def test_bad_rows_are_reported_by_number_and_the_rest_go_on(cli, rows):
    given = '{"Reply": "One."}\n{"Reply": \n\n{"Reply": " "}\n{"Reply": "%s"}\n{"Reply": {"a": 1}}' % ("x" * 99)
    result = cli("batch", "-", *ONE, "--content-column", "reply", "--max-chars", 50, stdin=given.encode("utf-16"))
    assert [r["verdict"] for r in lines(result.out)] == ["pass", "unreviewed", "unreviewed", "unreviewed", "pass"]
    assert result.code == 5 and "row 2 (line 2): not one JSON" in result.err
    assert "row 3 (line 4): 'reply' is empty" in result.err and "over the limit" in lines(result.out)[3]["error"]


@pytest.mark.parametrize(
    ("data", "flags", "cause"),
    [
        ("answer,response\na,b\n", (), "--content-column"),
        ("output\n", (), "no rows"),
        ("output,question\na,b\n", ("--task-column", "questoin"), "did you mean 'question'"),
        ("output\na\n", ("--shard", "0/2"), "from 1 to N"),
        ("output\na\n", ("--out", "in.csv"), "is an input"),
        ("output\na\n", ("--out", "notes.txt"), "--restart"),
        ("output\na\n", ("--max-cost", 1), "needs a price"),
        pytest.param(b"output\n" + b"fine\n" * 5000 + b"caf\xe9\n", (), "--encoding", id="late-bad-byte"),
    ],
)
def test_what_is_wrong_with_the_whole_job_is_refused_before_any_call(cli, server, data, flags, cause):
    cli.write("in.csv", data)
    notes = cli.write("notes.txt", "Mine.")
    result = cli("batch", "in.csv", *ONE, *flags)
    assert (result.code, server.seen, notes.read_text()) == (1, [], "Mine.") and cause in result.err


@posix
@pytest.mark.parametrize(("out", "how"), [(("--out", "out.jsonl"), "SIGKILL"), ((), "SIGTERM")])
def test_a_killed_run_repeats_no_finished_row_even_behind_a_slow_one(cli, server, rows, out, how):
    rows(texts(12))
    server.script(a=lambda seen: HANG if item(seen) in (3, 9, 10) else PASS)
    command = ("batch", "rows.jsonl", *ONE, "--concurrency", 4, *out)
    with cli.start(*command) as process:
        try:
            wait_until(lambda: len(server.seen) == 12 and len(cli("history", "--json").json) == 9)
            assert "another `mjc batch`" in cli(*command).err
        finally:
            process.send_signal(getattr(signal, how))
            process.communicate()
    asked(server)
    server.script(a=PASS)
    result = cli(*command)
    assert (result.code, asked(server)) == (0, [3, 9, 10])
    assert [r["row"] for r in lines(result.out or (cli.folder / "out.jsonl").read_text())] == list(range(1, 13))
    assert not list((cli.home / "logs" / "batches").iterdir())


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_resuming_copes_with_a_half_line_a_changed_input_and_an_outage(cli, server, rows, name):
    rows(texts(5))
    server.script(a=lambda seen: Status(400) if item(seen) == 2 else PASS)
    command, out = ("batch", "rows.jsonl", *ONE, "--out", name), cli.folder / name
    assert (cli(*command).code, asked(server)) == (5, [1, 2, 3, 4, 5])
    out.write_bytes(out.read_bytes()[:-9] + "桥".encode()[:2])
    server.script(a=PASS)
    rows(["Item 6 is new.", "Item 1 is fine.", "Item 2 is fine.", "Item 3 has changed.", *texts(5)[3:], texts(1)[0]])
    assert (cli(*command).code, asked(server)) == (0, [1, 2, 3, 5, 6])  # the second copy of 1 is a row of its own
    before = out.read_bytes()
    assert "7 results came from an earlier run" in cli(*command).err and (out.read_bytes(), asked(server)) == (
        before,
        [],
    )
    assert cli(*command, "--rule", "veto").code == 0 and len(asked(server)) == 7


@posix
def test_a_full_disk_stops_the_spending_and_loses_nothing_finished(cli, server, rows):
    import resource

    rows(texts(80))
    command = ("batch", "rows.jsonl", *ONE, "--out", "out.jsonl")
    full = cli(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)))
    first = asked(server)
    assert full.code == 1 and "run it again" in full.err and 0 < len(first) < 80
    (cli.folder / "out.jsonl").unlink()
    assert cli(*command).code == 0 and sorted(first + asked(server)) == list(range(1, 81))


def test_a_closed_pipe_stops_the_spending(cli, server, rows):
    rows(texts(300))
    with cli.start("batch", "rows.jsonl", *ONE) as process:
        process.stdout.close()
        assert process.wait() == 1 and len(server.seen) < 300


def test_max_cost_is_a_hard_cap_that_finishes_rows_and_a_second_run_goes_on(cli, server, rows):
    rows(texts(30))
    command = ("batch", "rows.jsonl", "--judges", THREE, "--no-cache")
    assert cli(*command, "--dry-run", "--json").json["likely_calls"] == 90 and not server.seen
    result = cli(*command, "--max-cost", 0.4)
    found = lines(result.out)
    passed = [r["row"] for r in found if r["verdict"] == "pass"]
    assert result.code == 5 and len(server.seen) * 0.01002 <= 0.4 and len(passed) >= 10 and len(found) == 30
    assert "budget ran out" in found[-1]["reason"]
    asked(server)
    assert cli(*command).code == 0 and not set(passed) & set(asked(server))


def test_shards_cover_every_row_once(cli, rows):
    rows(texts(5))
    shards = [lines(cli("batch", "rows.jsonl", "--offline", "--shard", f"{i}/2").out) for i in (1, 2)]
    assert [[r["row"] for r in shard] for shard in shards] == [[1, 3, 5], [2, 4]]


def test_csv_output_holds_no_formula(cli, server):
    cli.write("in.jsonl", "\n".join(json.dumps({"id": i, "output": "A text."}) for i in ("=1+1", "\t@x", "a;-2", 7)))
    server.script(a=objects("text", description="x;=cmd()\r=1"))
    out = cli("batch", "in.jsonl", *ONE, "--format", "csv").out
    assert [r["row_id"] for r in csv.DictReader(io.StringIO(out))] == ["'=1+1", "'@x", "a;'-2", "7"]
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(out), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_calls_at_once_reach_the_limit_and_stay_within_it_on_kept_connections(server, rows):
    together, lock, now, peak = threading.Barrier(6, timeout=20), threading.Lock(), [0], []

    def judge(seen):
        with lock:
            now[0] += 1
            peak.append(now[0])
            among_the_first = len(peak) <= 6
        if among_the_first:
            together.wait()
        with lock:
            now[0] -= 1
        return PASS

    server.script(a=judge, b=judge, c=judge)
    reviews = mjc.review_many(texts(10), judges=THREE, concurrency=6)
    assert {review.verdict for review in reviews} == {"pass"} and max(peak) == 6 == server.connections


def test_review_many_takes_texts_cases_and_mappings_and_a_bad_one_spoils_no_other():
    judge = ScriptedJudge("pass")
    cases = [
        "Fine.",
        mjc.Case("So 2 + 2 = 5."),
        {"Output": "Fine.", "task": "Own task", "sources": ["Own source"]},
        7,
        "",
    ]
    reviews = mjc.review_many(cases, judges=[judge], task="Shared task")
    assert [review.verdict for review in reviews] == ["pass", "revise", "pass", "unreviewed", "unreviewed"]
    assert "case 4" in reviews[3].error and "empty" in reviews[4].error
    assert sorted(("Shared task" in p, "Own source" in p) for p in judge.prompts) == [(False, True), (True, False)]
    with pytest.raises(mjc.MjcError, match="unknown provider"):
        mjc.review_many(["Fine."], judges="nobody:x")


def test_review_each_reads_little_ahead_and_stop_ends_it():
    stop, endless = mjc.Deadline(), iter(lambda: "Fine.", None)
    reviews = mjc.review_each(endless, judges=[ScriptedJudge("pass")], stop=stop, store=False)
    assert next(reviews).verdict == "pass"
    stop.cancel()
    assert any("was stopped" in review.reason for review in reviews)
    reviews.close()


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request, rows, tmp_path):
    if request.param == "threads":
        pool = ThreadPoolExecutor(3)
    elif request.param == "processes":
        pool = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    elif sys.version_info < (3, 10):
        pytest.skip("Dask is installed on Python 3.10 and later")
    else:
        from distributed import Client, LocalCluster

        local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
        scheduler = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
        with LocalCluster(n_workers=2, threads_per_worker=2, scheduler_kwargs=scheduler, **local) as cluster:
            with Client(cluster) as client:
                yield client.get_executor()
            return
    with pool:
        yield pool


def test_any_executor_keeps_the_order_and_the_cap(executor, server):
    reviews = mjc.review_many([*texts(3), "So 2 + 2 = 5.", *texts(3)], executor, judges=THREE, cache=False)
    assert [review.verdict for review in reviews] == ["pass"] * 3 + ["revise"] + ["pass"] * 3
    assert len(asked(server)) == 18
    capped = mjc.review_many(texts(25), executor, judges=THREE, cache=False, max_cost=0.3)
    assert len(server.seen) * 0.01002 <= 0.3 and (capped[0].verdict, capped[-1].verdict) == ("pass", "unreviewed")


def test_no_key_is_pickled_and_a_lost_worker_is_no_pass(cli, server, rows, monkeypatch):
    monkeypatch.setenv("MJC_LAB_KEY", "the-lab-key-1234")
    sent = []

    class Wire(Executor):
        def submit(self, work):
            sent.append(pickle.dumps(work))
            future = Future()
            if len(sent) == 2:
                future.set_exception(OSError("worker lost"))
            else:
                future.set_result(pickle.loads(sent[-1])())
            return future

    first, second = mjc.review_many(texts(2), Wire(), judges="lab:a")
    assert (first.verdict, second.verdict) == ("pass", "unreviewed") and "worker lost" in second.error
    assert "the-lab-key" in server.seen[0].headers["authorization"] and b"the-lab-key" not in b"".join(sent)


def test_the_library_takes_a_lone_judge_and_refuses_sources_that_are_not_text():
    assert mjc.review_many(["Fine."], judges=ScriptedJudge("pass"), sources=None)[0].verdict == "pass"
    for sources in (ROOT / "README.md", {"notes": "Fine."}, [b"Fine."]):
        with pytest.raises(mjc.MjcError, match="each source must be text"):
            mjc.verify("Fine.", sources)


def test_the_manuals_example_of_scripted_judges_runs():
    manual = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(from mjc.testing.*?)```", manual, re.S)
    assert "assert" in example
    exec(example, {"mjc": mjc})


def test_a_long_outage_ends_the_asking():
    judge = ScriptedJudge(OSError("down"))
    reviews = mjc.review_many(texts(150), judges=judge, store=False, in_flight=1)
    assert (len(reviews), len(judge.prompts)) == (150, 100) and "100 reviews in a row" in reviews[-1].reason
