// Deliberate: the form that puts a question to a panel.

import { post } from "../parts/api.js";
import { field, heading, select, submitsOnControlEnter, toggle } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { keepDraft, loadDraft, takesFiles } from "../parts/drafts.js";
import { go, pageOf } from "../parts/places.js";
import { form } from "../parts/states.js";
import { seats, TIERS, withoutJudges } from "./review.js";

const BLANK = { question: "", context: "", options: "", size: "5", rounds: "2", tier: "", override: false };

export function show(holder, { session }) {
  const draft = { ...BLANK, ...loadDraft("deliberate") };
  const change = (changes) => keepDraft("deliberate", Object.assign(draft, changes));
  const text = (tag, name, more) =>
    h(tag, { value: draft[name], oninput: (event) => change({ [name]: event.target.value }), ...more });
  const choice = (label, name, options) =>
    field(
      label,
      select(options, draft[name], (value) => change({ [name]: value })),
    );
  const numbers = (...each) => each.map((number) => [number, number]);
  const start = async () => {
    const { question, context, tier } = draft;
    const options = draft.options
      .split(/[,，]/)
      .map((option) => option.trim())
      .filter(Boolean);
    const converge = ["supermajority", "elimination", ...(draft.override ? ["override"] : [])];
    const terms = { size: Number(draft.size), rounds: Number(draft.rounds), options, converge, tier };
    go(pageOf((await post("/api/deliberate", { question, context, ...terms, async: true })).id));
  };

  const context = text("textarea", "context", {
    rows: 9,
    placeholder: "What the experts should know: paste it, or drop a file here (optional)",
  });
  const picker = takesFiles(context, "Open a file", (_, read) => change({ context: (context.value = read) }));
  const errors = h("div", { role: "alert" });
  const submit = h("button.primary.wide", { disabled: !session.seats.length }, "Ask the panel");
  const matter = h(
    "div.card.stack",
    field("Question", text("textarea", "question", { rows: 2, required: true, placeholder: "Should we merge this?" })),
    field(
      "Options",
      text("input", "options", { placeholder: "approve, reject" }),
      h("span.muted.end", "Separated by commas"),
    ),
    field("Context", context, h("span.end"), picker),
  );
  const panel = h(
    "div.card.stack",
    h(
      "div.pair-of-fields.even",
      choice("Experts", "size", numbers(3, 4, 5, 6, 7)),
      choice("Debate rounds", "rounds", numbers(0, 1, 2, 3, 4)),
    ),
    choice("Tier", "tier", TIERS),
    toggle("Break a deadlock", "The overseer decides alone.", draft.override, (override) => change({ override })),
    h("div.estimate", seats(session.seats)),
    errors,
    submit,
  );
  fill(
    holder,
    heading(
      "Deliberate",
      "A panel of experts votes alone, debates, and decides an open question. Dissent stays on record.",
    ),
    withoutJudges(session, "A panel needs at least one model for its experts to sit on."),
    submitsOnControlEnter(form("with-aside", submit, errors, start, matter, panel)),
  );
}
