"""Each page of the console, walked in headless Chromium as a user would."""

import json
import re
import sys

import pytest

from tests.support.cli import CONTENT, wait_until
from tests.support.server import HANG, PASS, Status, by_stage, checks, issue, objects
from tests.support.web import chromium, position, serving

pytestmark = pytest.mark.skipif(sys.version_info < (3, 10), reason="Playwright needs Python 3.10")
if sys.version_info >= (3, 10):
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>'
WRONG = by_stage(objects("opened in 1958", suggestion="opened in 1932"), factcheck=checks("confirmed"))
PAGES = ("/", "/deliberate", "/live", "/history", "/committee", "/settings")
DROP = """(zone, [name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, web):
    """A tab that must raise no error, break no policy, run no markup and ask no other server for anything."""
    with browser.new_context(base_url=web.url, reduced_motion="reduce") as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        tab.on("request", lambda request: request.url.startswith(web.url) or faults.append(request.url))
        yield tab
        assert faults == [] and tab.evaluate("window.ran") is None
        assert tab.locator("main :is(img, script, b)").count() == 0


@pytest.fixture
def admin(page, web):
    page.context.request.get(web.link)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def review(page, content=None):
    if content:
        box(page, "Content").fill(content)
    press(page, "Review")


def verdict(page):
    return page.locator(".verdict h1")


def test_with_no_key_a_sample_is_checked_by_code_and_the_page_leads_to_settings(page, cli, web):
    cli.configure(current={"committee": None})
    page.goto("/")
    press(page, "A status report with bad sums")
    expect(page.get_by_text("It costs nothing")).to_be_visible()
    press(page, "Run the code checks")
    expect(verdict(page)).to_have_text("Revise")
    expect(page.locator("mark").last).to_contain_text("275")
    page.go_back()
    expect(box(page, "Content")).to_have_value(re.compile("billing"))
    page.get_by_role("link", name="Add a key in Settings").click()
    page.get_by_label("Link or token").fill("wrong")
    press(page, "Unlock")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    page.get_by_label("Link or token").fill(web.link)
    press(page, "Unlock")
    expect(page.get_by_role("heading", name="Keys")).to_be_visible()


def test_a_review_is_priced_marked_disposed_of_and_reviewed_again(page, web, cli, server):
    cli.configure(models={f"lab:{name}": {"input": 1, "output": 2} for name in "abc"})
    server.script(a=WRONG, b=WRONG, c=by_stage(PASS, factcheck=checks("confirmed")))
    page.goto(web.link)
    assert page.url == web.url + "/" and page.evaluate("document.cookie") == ""
    box(page, "Content").fill("😀😀 中文\n" + CONTENT)
    expect(page.locator(".estimate")).to_contain_text(re.compile(r"Likely\$0\.00\d+ · 3 calls"))
    review(page)
    expect(page.locator("mark")).to_have_text("opened in 1958")
    page.locator("mark").click()
    card = page.get_by_role("article", name="Issue 1")
    expect(card).to_be_focused()
    for words in (
        "Confirmed",
        "Line 3",
        "Raised bylab:alab:b",
        "Fact checkChecked.lab:c",
        "Write insteadopened in 1932",
    ):
        expect(card).to_contain_text(words)
    press(page, "Reject")
    page.keyboard.type("It reopened then.\n")
    expect(card).to_contain_text("RejectedIt reopened then.")
    page.reload()
    expect(card).to_contain_text("RejectedIt reopened then.")
    press(page, "Edit and review again")
    review(page)
    expect(verdict(page)).to_have_text("Pass")
    expect(card).to_contain_text("Dismissed")
    expect(page.get_by_role("region", name="What changed")).to_be_visible()


def test_votes_arrive_live_survive_a_reload_and_can_be_cancelled(page, server):
    server.script(b=HANG, c=Status(401))
    page.goto("/")
    review(page, CONTENT)
    for _ in range(2):
        expect(page.locator(".seat")).to_have_text([re.compile(state) for state in ("Pass", "Reading", "Abstained")])
        page.reload()
    press(page, "Cancel")
    expect(verdict(page)).to_have_text("Unreviewed")


def test_files_are_read_as_saved_and_bad_input_loses_nothing(page, server):
    page.goto("/")
    content = box(page, "Content")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        content.fill("")
        content.evaluate(DROP, ["a.md", list("Café.\r\nTwo.".encode(encoding))])
        expect(content).to_have_value("Café.\nTwo.")
    content.evaluate(DROP, ["old.md", list("Café.".encode("cp1252"))])
    expect(page.locator("#toast")).to_contain_text("old.md is binary, or not UTF-8")
    page.locator(".dropzone").evaluate(DROP, ["notes.md", list(b"Dropped notes.")])
    expect(box(page, "Source 1")).to_have_value("Dropped notes.")
    box(page, "Task").fill("x" * 120_000)
    review(page)
    expect(page.get_by_role("alert")).to_contain_text("over the limit")
    box(page, "Task").fill("Short.")
    page.reload()
    page.get_by_label("Kind").select_option("plan")
    review(page)
    expect(page.locator(".content")).to_have_text("Café.Two.")
    assert "Dropped notes." in server.seen[0].prompt and "a plan" in server.seen[0].prompt


def test_markup_in_content_and_in_replies_stays_text_on_every_page(admin, web, server):
    found = [issue(MARKUP, description=MARKUP, suggestion=MARKUP), issue("bold</b> and\nmore", type="risk")]
    vote = {"issues": found, "verdict": "revise", "confidence": 0.9}
    server.script(
        a=by_stage(vote, factcheck=checks("confirmed")), b=vote, c=Status(400, {"error": {"message": MARKUP}})
    )
    content = f"{MARKUP} and\nmore."
    review_id = web.review(content, task=MARKUP, sources=[{"name": MARKUP, "text": MARKUP}]).json["id"]
    admin.goto(f"/reviews/{review_id}")
    expect(admin.locator(".line")).to_have_text(content.split("\n"))
    assert "".join(admin.locator("mark").all_text_contents()) == f"{MARKUP} andmore"
    for summary in admin.locator("summary").all():
        summary.click()
    expect(admin.locator(".suggestion").first).to_contain_text(MARKUP)
    expect(admin.locator("pre").first).to_have_text(MARKUP)
    for name in ("Live", "History"):
        assert admin.locator("main :is(img, script, b)").count() == 0
        admin.get_by_role("link", name=name, exact=True).click()
        expect(admin.get_by_role("link", name=MARKUP[:40])).to_be_visible()


def test_live_shows_other_processes_and_says_when_one_was_killed(admin, cli, server):
    server.script(b=HANG)
    admin.goto("/live")
    expect(admin.get_by_text("Nothing is running")).to_be_visible()
    with cli.start("judge-only", "--output", CONTENT, "--judges", "lab:a,lab:b") as process:
        running = admin.get_by_role("region", name="Running")
        for _ in range(2):
            expect(running.locator(".seat")).to_have_text([re.compile("lab:aPass"), re.compile("lab:bReading")])
            admin.reload()
        process.kill()
    cli.review(judges="lab:a")
    finished = admin.get_by_role("region", name="Just finished")
    expect(finished.locator("header")).to_contain_text(re.compile("from the command line.*Pass"))
    admin.clock.set_system_time(admin.evaluate("Date.now()") / 1000 + 3600)
    expect(finished).to_contain_text("Its process stopped without a verdict")


def test_history_pages_filters_and_opens_a_debate_with_its_exports(admin, web, server):
    admin.goto("/history")
    expect(admin.get_by_text("No reviews yet")).to_be_visible()
    server.script(a=WRONG, b=by_stage(PASS, debate=objects("opened in 1958")), c=Status(401))
    debated = web.review(task="The debated one").json
    for number in range(26):
        web.review(f"Filler {number}.", offline=True)
    admin.reload()
    rows = admin.get_by_role("list", name="Reviews").get_by_role("link")
    for turn, left in (("Older", 2), ("Newer", 25)):
        press(admin, turn)
        expect(rows).to_have_count(left)
    admin.get_by_role("searchbox").fill("nothing like it")
    expect(admin.get_by_text("Nothing matches")).to_be_visible()
    admin.get_by_role("link", name="Clear the filters").click()
    admin.get_by_label("Verdict").select_option("revise")
    expect(rows).to_have_count(1)
    rows.click()
    expect(admin.get_by_role("region", name="Round by round")).to_contain_text(re.compile("Debate, round 1.*Was: pass"))
    press(admin, "Adopt")
    expect(admin.locator(".disposal")).to_contain_text("Adopted")
    admin.get_by_text("Raw replies").click()
    expect(admin.locator("pre").filter(has_text='"verdict": "pass"').first).to_be_visible()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="JSON").click()
    assert json.loads(download.value.path().read_text()) == debated
    admin.go_back()
    expect(rows).to_have_count(1)
    admin.goto("/reviews/nope")
    expect(admin.get_by_role("heading", name="Not found")).to_be_visible()


def test_with_no_key_a_recording_plays_and_is_labelled_as_one(page, cli, server):
    cli.configure(current={"committee": None})
    page.goto("/")
    press(page, "Play a recorded review")
    expect(page.get_by_text("A recording.", exact=True)).to_be_visible()
    expect(page.get_by_role("region", name="Round by round")).to_contain_text("recorded:")
    assert server.seen == []


def test_the_committee_page_charts_trust_agreement_and_savings(admin, web, server):
    admin.goto("/committee")
    expect(admin.get_by_text("Nothing to chart yet")).to_be_visible()
    server.script(a=WRONG, b=WRONG, c=by_stage(PASS, factcheck=checks("confirmed")))
    found, _ = web.review().json, web.review()
    adoption = {"issue_id": found["issues"][0]["id"], "action": "adopt"}
    web.admin.post(f"/api/reviews/{found['id']}/dispositions", adoption)
    admin.reload()
    expect(admin.get_by_role("region", name="Trust")).to_contain_text(re.compile("lab:a100%.*lab:c0%"))
    expect(admin.get_by_role("row", name="lab:a").last).to_contain_text("–100%0%")
    admin.get_by_label("Period").select_option("7")
    expect(admin.locator(".column")).to_have_count(7)
    calls = found["api_calls"]
    expect(admin.locator(".column").last).to_have_accessible_name(re.compile(f"spent {calls}, saved {calls}$"))


def test_a_diff_is_numbered_by_its_files_lines_and_a_citation_is_shown(page, web, server):
    cited = {"checks": [{"number": 1, "cite": "It opened in 1932", "reason": "No.", "status": "confirmed"}]}
    server.script(a=WRONG, b=WRONG, c=by_stage(PASS, factcheck=cited))
    patch = "--- a/b.py\n+++ b/b.py\n@@ -40,1 +40,1 @@\n-# Old.\n+# It opened in 1958.\n"
    found = web.review(patch, kind="diff", sources=[{"name": "notes", "text": "It opened in 1932, in May."}]).json
    page.goto(f"/reviews/{found['id']}")
    expect(page.locator(".line:has(mark)")).to_have_attribute("data-line", "40")
    expect(page.get_by_role("article")).to_contain_text(re.compile("b.py:40.*from evidenceIt opened in 1932.*notes"))


def test_a_plan_shows_its_clauses(page, web, server):
    server.script({name: {**PASS, "clauses": {"rollback": "met" if name == "a" else "missing"}} for name in "abc"})
    page.goto(f"/reviews/{web.review('Ship it on Friday.', kind='plan').json['id']}")
    expect(page.get_by_role("row", name="Rollback")).to_contain_text(re.compile("Contested.*lab:aMet.*lab:bMissing"))


def test_a_review_from_the_command_line_shows_its_commitments_second_round_and_coverage(admin, cli, server):
    server.script(dict.fromkeys("abc", json.dumps({**PASS, "clauses": {"c1": "met"}, "unrequested": ["A new flag."]})))
    cli.write("PLAN.md", "- Rename the module.\n")
    cli.write("a.patch", "".join(f"--- a/{n}\n+++ b/{n}\n@@ -1 +1 @@\n-x\n+y\n" for n in ("a.py", "yarn.lock")))
    found = cli("diff", "a.patch", "--plan", "PLAN.md", "--round2", "--json").json
    admin.goto(f"/reviews/{found['id']}")
    for title, words in {
        "What the plan promised": "Rename the module.Met",
        "Not in the plan": "A new flag.",
        "Second round": "lab:aPassPass",
        "Coverage": "yarn.lockLeft out",
    }.items():
        expect(admin.get_by_role("region", name=title)).to_contain_text(words)


def test_settings_take_a_key_a_tier_seats_and_switches(admin, cli, server):
    grades = {"lab:a": {"grade": "budget"}, "lab:b": {"grade": "budget"}, "lab:c": {"grade": "flagship"}}
    cli.configure(providers={"lab": server.provider(key_env="LAB_KEY")}, models=grades)

    def saved(name):
        return json.loads((cli.home / "settings.json").read_text())["current"].get(name)

    admin.goto("/settings")
    expect(admin.get_by_text("No key for lab:a")).to_be_visible()
    press(admin, "Add key: lab")
    admin.keyboard.type("not-a-real-key\n")
    press(admin, "Test: lab")
    expect(admin.get_by_role("listitem", name="lab")).to_contain_text(re.compile("Key saved.*Works"))
    assert server.seen[0].headers["authorization"] == "Bearer not-a-real-key" and "not-a-real" not in admin.content()
    admin.get_by_role("button", name="Eco").click()
    expect(admin.get_by_role("button", name="Eco")).to_have_attribute("aria-pressed", "true")
    assert (saved("tier"), saved("committee")) == ("eco", None)
    admin.get_by_text("Model catalogue").click()
    press(admin, "Seat lab:c")
    expect(admin.get_by_role("row", name="lab:c")).to_contain_text("Seated")
    press(admin, "Unseat lab:a")
    expect(admin.get_by_role("button", name="Unseat lab:a")).to_have_count(0)
    admin.get_by_label("Judge to seat").fill("lba:d")
    press(admin, "Seat")
    expect(admin.get_by_role("alert")).to_contain_text("did you mean 'lab'")
    admin.get_by_role("switch", name="Screen").click()
    admin.get_by_label("Screening judge").select_option("lab:a")
    wait_until(lambda: saved("screen_model") == "lab:a")
    admin.get_by_role("switch", name="Auto-review").click()
    wait_until(lambda: saved("auto_review") is False)
    assert (saved("committee"), saved("screen_enabled")) == (["lab:b", "lab:c"], True)


def test_a_deliberation_shows_how_positions_moved(page, server):
    def expert(first):
        return lambda seen: position("ship" if "debate round" in seen.prompt else first, reasoning=MARKUP, experts=[])

    server.script(a=expert("ship"), b=expert("ship"), c=expert("wait"))
    page.goto("/deliberate")
    box(page, "Question").fill(f"Ship or wait? {MARKUP}")
    box(page, "Options").fill("ship, wait")
    page.get_by_label("Experts").select_option("3")
    press(page, "Ask the panel")
    expect(verdict(page)).to_have_text("Decision: ship")
    expect(page.get_by_role("img", name="First vote: ship 67%, wait 33%")).to_be_visible()
    expect(page.get_by_role("row", name="lab:c")).to_contain_text(re.compile("wait.*shipmoved"))
    expect(page.get_by_role("region", name="Round by round")).to_contain_text(MARKUP)


def test_a_review_needs_only_the_keyboard_and_a_chosen_theme_is_kept(page):
    page.goto("/")
    expect(box(page, "Content")).to_be_visible()
    for key in ("Tab", "Enter", "Tab", "Enter"):  # skip to the content, and take the first sample
        page.keyboard.press(key)
    expect(box(page, "Content")).to_be_focused()
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_have_text("Revise")
    light = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    press(page, "Switch to the dark theme")
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_every_page_fits_a_phone_and_names_its_controls(admin, web, server):
    server.script(a=WRONG, b=WRONG)
    result = f"/reviews/{web.review(CONTENT + 'long' * 200, task='wide' * 50).json['id']}"
    admin.set_viewport_size({"width": 340, "height": 700})
    for path in (*PAGES, result):
        admin.goto(path)
        expect(admin.locator("main :is(h2, .title, textarea)").first).to_be_visible()
        expect(admin.locator("h1")).to_have_count(1)
        assert admin.evaluate("document.documentElement.scrollWidth") <= 340, path
        unnamed = re.findall(
            r"(?m)- (?:button|textbox|combobox|link|switch)(?::|$)", admin.locator("body").aria_snapshot()
        )
        assert unnamed == [], path


def test_a_server_with_a_token_asks_for_it_and_a_stopped_one_is_named(browser, cli):
    with browser.new_context() as context:
        page = context.new_page()
        with serving(cli, "--token", "t0ken-t0ken") as web:
            page.goto(web.url)
            page.get_by_label("Link or token").fill("t0ken-t0ken")
            press(page, "Unlock")
            box(page, "Content").fill(CONTENT)
        press(page, "Run the code checks")
        expect(page.get_by_role("alert")).to_contain_text("Is mjc webui still running?")
        expect(box(page, "Content")).to_have_value(CONTENT)
