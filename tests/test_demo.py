"""The demo."""

import json

from tests.support.cli import ROOT


def test_the_demo_plays_every_recorded_reply_through_debate_and_fact_check_with_no_call(cli, server):
    cli.configure(factcheck={"batch": False}, current={"rule": "veto", "committee": ["lab:a"]})
    result = cli("demo")
    document = cli("show", "last", "--raw", "--json").json
    recorded = json.loads((ROOT / "mjc/demo/recording.json").read_bytes())["replies"]
    assert (result.code, server.seen, document["verdict"]) == (0, [], "revise")
    assert "recording" in result.out and "recording" in document["recording"]
    assert {call["stage"] for call in document["calls"]} == {"committee", "debate", "factcheck"}
    assert sorted(call["reply"] for call in document["calls"]) == sorted(
        call["reply"] for calls in recorded.values() for call in calls
    )
