// One review or deliberation, by its link: its progress while it runs, and then its result.

import { every, follow, get, post } from "../parts/api.js";
import { Board } from "../parts/board.js";
import { button, facts, heading, iconOf, notice, toneOf } from "../parts/controls.js";
import { fill, h, icon } from "../parts/dom.js";
import { keepDraft } from "../parts/drafts.js";
import { issuesBesideContent } from "../parts/issues.js";
import { apiOf, go, pageOf } from "../parts/places.js";
import { forHuman, optionalSections, rawRecord, rereview, rounds } from "../parts/sections.js";
import { attempt, waiting } from "../parts/states.js";
import { count, door, duration, moment, money, named, percent, whole } from "../parts/words.js";

export async function show(holder, visit) {
  const id = decodeURIComponent(location.pathname.split("/")[2]);
  const state = await get(apiOf(id), visit.signal);
  if (state.events_url) await watch(holder, state, visit.signal);
  const record = await get(`${apiOf(id)}/record`, visit.signal);
  const deliberation = "outcome" in record.document;
  const view = deliberation ? (await import("../parts/positions.js")).deliberation : review;
  fill(holder, view(record, visit, summary), rawRecord(record));
  document.title = `${named(record.document.verdict ?? record.document.outcome)} · mjc`;
}

function watch(holder, { id, events_url: stream, cancel_url: cancelUrl }, signal) {
  const board = new Board();
  const title = h("span");
  const label = h("div");
  const connection = h("div", { role: "status" });
  const progress = h("section.card", { "aria-label": "Progress" }, waiting("Waiting for its turn"));
  const cancel = cancelUrl && button("Cancel", (event) => attempt(event.currentTarget, () => post(cancelUrl)));
  fill(holder, heading("Under way", title, cancel), label, connection, progress);
  every(1000, signal, () => board.running && board.draw());
  const hear = (event) => {
    board.hear(event);
    if (event.kind === "started") {
      fill(title, event.detail.title);
      fill(label, event.detail.origin === "demo" && notice("info", "This is a recording: no model is being called."));
    }
    fill(progress, board.draw());
  };
  return new Promise((resolve, reject) => {
    follow(stream, signal, hear, (state) => {
      fill(connection, state === "reconnecting" && notice("warn", "The connection was lost. Trying again."));
      if (state === "done" || state === "refused") get(apiOf(id), signal).then(resolve, reject);
    });
  });
}

/** The head of any result. */
function summary({ document: found, origin }, { term, title, reason, figures, actions = [] }) {
  const exporter = (format, label) =>
    h(
      "a.button.small",
      { href: `${apiOf(found.id)}/export?format=${format}`, download: true },
      icon("download"),
      label,
    );
  const spent = `${count(found.api_calls, "call")} · ${whole(found.tokens.total)} tokens`;
  return [
    found.recording && notice("info", h("strong", "A recording. "), found.recording),
    h(
      `section.card.verdict.${toneOf(term)}`,
      h("div.ruling", h("span.symbol", iconOf(term)), h("div", h("h1", title), h("p", { role: "status" }, reason))),
      h("div.row", actions, origin && [exporter("markdown", "Markdown"), exporter("json", "JSON")]),
      facts([
        ...figures,
        ["Cost", money(found.cost_usd)],
        ["Usage", spent],
        ["Time", duration(found.elapsed_s)],
        found.created_at && [origin ? `From ${door(origin)}` : "When", moment(new Date(found.created_at))],
      ]),
    ),
    (found.notes ?? []).map((note) => notice("info", note)),
  ];
}

function review(record, visit) {
  const { document: found, input } = record;
  const edit = () => {
    const tied = visit.admin && input.subject ? { subject: input.subject, previous: found.id } : {};
    keepDraft("review", { output: input.content, task: input.task, sources: input.sources, kind: input.kind, ...tied });
    go("/");
  };
  const votes = Object.entries(found.votes)
    .filter(([, number]) => number)
    .map(([vote, number]) => `${number} ${named(vote).toLowerCase()}`);
  const figures = [
    found.decided_by && ["Decided by", named(found.decided_by)],
    votes.length > 0 && [`Votes (${found.rule})`, votes.join(", ")],
    found.confidence !== null && ["Confidence", percent(found.confidence)],
    found.cached && [
      "Cached",
      visit.admin ? h("a", { href: pageOf(found.cached_from) }, "from an earlier review") : "from an earlier review",
    ],
  ];
  const actions = input && button([icon("pen"), "Edit and review again"], edit, "small");
  const unjudged = found.verdict === "unreviewed" && !visit.session.seats.length;
  return [
    summary(record, { term: found.verdict, title: named(found.verdict), reason: found.reason, figures, actions }),
    unjudged &&
      notice("warn", "There are no judges yet. ", h("a", { href: "/settings" }, "Add a key in Settings"), "."),
    found.diversity === "low" &&
      found.rounds.length > 0 &&
      notice("warn", "Some judges are of one model family, so they tend to miss the same things."),
    forHuman(found),
    rereview(found),
    issuesBesideContent(record, visit),
    optionalSections(found),
    rounds(found),
  ];
}
