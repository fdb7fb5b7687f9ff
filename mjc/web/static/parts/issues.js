// The content beside a card for each issue, where a person adopts or rejects it.

import { post } from "./api.js";
import { button, folded, judge, tag } from "./controls.js";
import { fill, h, icon } from "./dom.js";
import { blocks, marked, weightOf } from "./marked.js";
import { apiOf } from "./places.js";
import { attempt, empty, form, toast } from "./states.js";
import { count, named } from "./words.js";

const STATUS_TONES = { certain: "bad", confirmed: "bad", refuted: "good", unknown: "ask" };

export function issuesBesideContent(record, visit) {
  const { document: review, input } = record;
  const pick = (index, from) => {
    cards.forEach((card, each) => card.classList.toggle("picked", each === index));
    for (const mark of content?.marks.flat() ?? [])
      mark.classList.toggle("picked", content.marks[index].includes(mark));
    if (from === "content") cards[index].focus();
    if (from === "card") content?.marks[index][0]?.scrollIntoView({ block: "center" });
  };
  const content = input && marked(input, review.issues, (index) => pick(index, "content"));
  const cards = review.issues.map((issue, index) => issueCard(issue, index, record, visit, pick));
  const blocking = review.issues.filter(blocks).length;
  const text = h(
    "section.card.text",
    h("header", h("h2", review.path ?? "Content"), input?.task && h("p.muted.task", "Task: ", input.task)),
    content?.element ?? h("p.muted", "This review was not stored, so its content cannot be shown."),
  );
  const list = cards.length
    ? [h("h2", count(cards.length, "issue"), h("span.muted", ` · ${blocking} blocking`)), cards]
    : h("div.card", nothingRaised(review));
  return h("div.beside", text, h("section.issues", { "aria-label": "Issues" }, list));
}

function nothingRaised({ verdict, rounds }) {
  if (verdict === "pass")
    return empty(
      "check",
      "No issues",
      h("p", rounds.length ? "Neither code nor a judge raised one." : "Code found none, and no model read it."),
    );
  return empty("dash", "No issue was raised", h("p", "That is not a pass: see the reason above."));
}

function issueCard(issue, index, record, visit, pick) {
  const where =
    issue.line && `${issue.path && issue.path !== record.document.path ? `${issue.path}:` : "Line "}${issue.line}`;
  const again = record.document.rereview;
  return h(
    `article.card.issue.${weightOf(issue)}`,
    { tabindex: -1, "aria-label": `Issue ${index + 1}`, onfocusin: () => pick(index) },
    h(
      "div.row",
      h("span.number", index + 1),
      h("h3", named(issue.type)),
      tag(named(issue.status), STATUS_TONES[issue.status]),
      issue.severity === "advice" && tag("Advice"),
      again?.open.includes(issue.id) && tag("Still open", "warn"),
      again?.new.includes(issue.id) && tag("New", "info"),
      where && button(where, () => pick(index, "card"), "quiet.small.end", { title: "Show it in the content" }),
    ),
    issue.quote && h("blockquote", issue.quote),
    h("p", issue.description),
    issue.suggestion && suggestion(issue.suggestion),
    h(
      "dl.about",
      h("dt", "Raised by"),
      h("dd", issue.check ? `Code (${issue.check})` : issue.raised_by.map(judge)),
      issue.dismissal && [h("dt", "Dismissed"), h("dd", issue.dismissal)],
      issue.clause && [h("dt", "Clause"), h("dd", issue.clause)],
      (issue.finding || issue.checked_by.length > 0) && [h("dt", "Fact check"), h("dd", factCheck(issue))],
    ),
    issue.members?.length > 1 && folded("In each judge's words", () => members(issue)),
    disposal(issue, record, visit),
  );
}

function suggestion(text) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast("Copied"),
      () => toast("The browser refused to copy", true),
    );
  const copier =
    navigator.clipboard && button(icon("copy"), copy, "quiet.square", { "aria-label": "Copy the suggestion" });
  return h("div.suggestion", h("div", h("span.caption", "Write instead"), h("p", text)), copier);
}

function factCheck({ finding, checked_by: checkers, basis, citations }) {
  const rests = { evidence: "from evidence", memory: "from memory" }[basis];
  const cite = ({ source, quote, url }) => {
    const name = /^https?:\/\//i.test(url ?? "")
      ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, source || url)
      : source;
    return h("blockquote", quote, h("cite", name));
  };
  return [finding && h("p", finding), h("p.muted", checkers.map(judge), rests), (citations ?? []).map(cite)];
}

function members({ members: each, matched_by: why }) {
  return [each.map((one) => h("p", judge(one.judge), one.description)), why && h("p.muted", `Merged by: ${why}`)];
}

function disposal(issue, record, { session }) {
  if (session.role === "client" || !record.input) return null;
  const holder = h("div.disposal");
  const send = async (action, reason) => {
    record.dispositions.push(
      await post(`${apiOf(record.document.id)}/dispositions`, { issue_id: issue.id, action, reason }),
    );
    offer().querySelector("button").focus();
  };
  const choose = () =>
    fill(
      holder,
      button([icon("check"), "Adopt"], (event) => attempt(event.currentTarget, () => send("adopt", "")), "small"),
      button([icon("cross"), "Reject"], askWhy, "small"),
    );
  const askWhy = () => {
    const reason = h("input", {
      required: true,
      maxlength: 2000,
      "aria-label": "Why is the issue wrong?",
      placeholder: "Why is the issue wrong?",
    });
    const submit = h("button.small.primary", "Reject");
    const back = button("Cancel", () => offer().querySelector("button").focus(), "quiet.small");
    fill(
      holder,
      form("row", submit, null, () => send("reject", reason.value), reason, submit, back),
    );
    reason.focus();
  };
  const offer = () => {
    const given = record.dispositions.filter(({ issue_id: id }) => id === issue.id);
    if (!given.length) return choose();
    const change = button("Change", () => choose().querySelector("button").focus(), "quiet.small");
    return fill(holder, h("ul", given.map(disposition)), change);
  };
  return offer();
}

function disposition({ action, reason, actor }) {
  const weak =
    actor !== "person" && h("span.muted", "Made by an agent or without the admin token, so it lifts no block.");
  return h("li", tag(action === "adopt" ? "Adopted" : "Rejected", "info"), reason && h("span", reason), weak);
}
