"""Reviewing a subject again, and dismissing issues."""

import json

import pytest

import mjc
from mjc import dispositions, settings
from tests.support.cli import CONTENT, THREE
from tests.support.server import PASS, by_stage, checks, issue, objects

WRONG = objects("opened in 1958", description="The year is wrong.")


def review(cli, content=CONTENT, *args, judges="lab:a", command="judge-only"):
    cli.write("answer.md", content)
    return cli(command, "answer.md", "--json", "--judges", judges, *args)


def raising(*quotes):
    return {"verdict": "revise", "issues": [issue(quote) for quote in quotes]}


def reject(cli, result, *args):
    return cli(
        "dispose", result.json["id"], result.json["issues"][0]["id"], "--reject", "--reason", "It is right.", *args
    )


def test_an_id_survives_moved_text_and_a_longer_quote(cli, server):
    server.script(a=[WRONG, WRONG, objects("It opened in 1958,")])
    found = [review(cli, before + CONTENT).json["issues"][0] for before in ("", "Title\n\n", "Other\n")]
    assert [one["line"] for one in found] == [2, 4, 3] and len({one["id"] for one in found}) == 1


def test_a_second_review_says_what_is_fixed_open_and_new(cli, server):
    server.script(a=[raising("410 metres", "opened in 1958"), raising("410 metres", "Ilse Varga")])
    first = review(cli).json
    second = review(cli, CONTENT.replace("1958", "1932")).json
    section, ids = second["rereview"], [found["id"] for found in second["issues"]]
    assert (section["previous"], section["open"], section["new"]) == (first["id"], ids[:1], ids[1:])
    assert [found["quote"] for found in section["fixed"]] == ["opened in 1958"]
    shown = server.seen[1].prompt.partition("An earlier review")[2]
    assert "410 metres" in shown and "1958" not in shown


def test_an_issue_that_no_judge_looked_at_is_not_called_fixed(cli, server):
    server.script(a=WRONG)
    first = review(cli).json["issues"][0]["id"]
    assert review(cli, CONTENT + "So 2 + 2 = 5.").json["rereview"]["fixed"] == []
    assert review(cli, CONTENT + "So 2 + 2 = 4.").json["rereview"]["open"] == [first]


def test_a_subject_ties_bare_texts_together(cli, server):
    server.script(a=WRONG)
    documents = [cli.review("--subject", name, judges="lab:a").json for name in ("bridge", "other", "bridge")]
    assert ["rereview" in document for document in documents] == [False, False, True]


def test_a_rejection_needs_a_reason(cli, server):
    server.script(a=WRONG)
    result = cli("dispose", "last", review(cli).json["issues"][0]["id"], "--reject")
    assert result.code == 1 and "reason" in result.err


def test_a_rejected_issue_is_dismissed_on_a_cache_hit_and_until_its_words_change(cli, server):
    server.script(a=WRONG, b=objects("It opened in 1958"), c=by_stage(PASS, factcheck=checks("confirmed")))
    reject(cli, review(cli, judges=THREE))
    for content, cached in ((CONTENT, True), ("Title\n" + CONTENT, False)):
        result = review(cli, content, judges=THREE)
        assert (result.code, result.json["cached"]) == (0, cached)
        assert [(found["status"], found["dismissal"]) for found in result.json["issues"]] == [
            ("dismissed", "It is right.")
        ]
    server.script(a=objects("opened in 1959"))
    assert review(cli, CONTENT.replace("1958", "1959")).code == 2


def test_adopting_undoes_a_rejection(cli, server):
    server.script(a=WRONG)
    first = review(cli)
    reject(cli, first)
    assert review(cli, CONTENT, "--no-cache").code == 0
    cli("dispose", first.json["id"], first.json["issues"][0]["id"], "--adopt")
    assert review(cli).code == 2


def test_a_dismissal_does_not_swallow_another_defect_in_the_same_sentence(cli, server):
    sentence = objects(CONTENT.split("\n")[1], description="The engineer was someone else.")
    server.script(a=[WRONG, sentence])
    reject(cli, review(cli))
    assert review(cli, CONTENT, "--no-cache").code == 2


def test_a_dismissal_holds_for_its_own_file_alone(cli, server):
    server.script(a=WRONG)
    reject(cli, review(cli))
    assert cli("judge-only", cli.write("other.md", CONTENT), "--judges", "lab:a").code == 2


def test_after_a_dismissal_a_gate_still_runs_its_falsifier(cli, server):
    server.script(a=by_stage(WRONG, falsifier=PASS))
    reject(cli, review(cli, CONTENT, "--stage", "design", command="gate"))
    assert review(cli, CONTENT, "--stage", "design", command="gate").code == 0 and server.asked(stage="falsifier")


def test_once_a_proved_error_is_dismissed_judges_must_still_read_the_text(cli, server):
    server.script(a=PASS)
    reject(cli, review(cli, "We have 2 + 2 = 5 rooms."))
    assert review(cli, "We have 2 + 2 = 5 rooms.").code == 0 and len(server.seen) == 1


def test_an_agents_rejection_lifts_no_block(cli, server):
    server.script(a=WRONG)
    first = mjc.review(CONTENT, judges="lab:a")
    dispositions.dispose(settings.load(), first.id, first.issues[0].id, "reject", "Trust me.", actor="agent")
    assert mjc.review(CONTENT, judges="lab:a").verdict == "revise"


@pytest.mark.parametrize("form", ["json", "csv"])
def test_many_are_disposed_from_a_file_all_or_none(cli, server, form):
    server.script(a=raising("410 metres", "opened in 1958"))
    ids = [found["id"] for found in review(cli).json["issues"]]

    def dispose(names):
        rows = [{"review": "last", "issue": name, "action": "reject", "reason": "Right."} for name in names]
        table = "Review;Issue;Action;Reason\r\n" + "".join(";".join(row.values()) + "\r\n" for row in rows)
        return cli("dispose", "--in", cli.write("rows", json.dumps(rows) if form == "json" else table)).code

    assert (dispose([*ids, "nope"]), review(cli).code) == (1, 2)
    assert (dispose(ids), review(cli).code) == (0, 0)


def test_exported_dismissals_work_on_another_machine(cli, server, tmp_path):
    server.script(a=WRONG)
    reject(cli, review(cli), "--export", "dismissals.json")
    assert str(tmp_path) not in (cli.folder / "dismissals.json").read_text()
    cli.env["MJC_HOME"] = str(tmp_path / "elsewhere")
    named = ("--settings", cli.home / "settings.json")
    assert review(cli, CONTENT, *named).code == 2
    assert review(cli, CONTENT, *named, "--dismissals", "dismissals.json").code == 0
    other = cli.write("other.md", CONTENT)
    assert cli("judge-only", other, "--judges", "lab:a", *named, "--dismissals", "dismissals.json").code == 2
