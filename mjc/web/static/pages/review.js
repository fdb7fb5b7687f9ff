// Review: the form.

import { post, settled } from "../parts/api.js";
import { button, field, heading, judge, notice, select, submitsOnControlEnter } from "../parts/controls.js";
import { fill, h, icon } from "../parts/dom.js";
import { keepDraft, loadDraft, takesFiles } from "../parts/drafts.js";
import { go, pageOf } from "../parts/places.js";
import { attempt, form } from "../parts/states.js";
import { capital, count, money, named, whole } from "../parts/words.js";

const BLANK = { output: "", task: "", sources: [], kind: "answer", tier: "", subject: "", previous: "" };
export const TIERS = [
  ["", "As in Settings"],
  ["eco", "Eco"],
  ["standard", "Standard"],
  ["strict", "Strict"],
];

export function show(holder, visit, draft = { ...BLANK, ...loadDraft("review") }) {
  const { session, admin, signal } = visit;
  const estimate = h("div.estimate", { "aria-live": "polite" });
  const errors = h("div", { role: "alert" });
  const size = h("span.muted.end");
  const submit = h("button.primary.wide", session.seats.length ? "Review" : "Run the code checks");
  const request = () => ({
    output: draft.output,
    task: draft.task,
    kind: draft.kind,
    tier: draft.tier,
    sources: draft.sources.filter(({ text }) => text.trim()),
  });

  let asking;
  const reckon = settled(300, signal, async () => {
    asking?.abort();
    const own = (asking = new AbortController());
    if (!draft.output.trim())
      return fill(estimate, seats(session.seats), h("p.muted", "The likely cost appears once there is content."));
    return post("/api/estimate", request(), own.signal).then(
      (found) => fill(estimate, seats(found.seats), costs(found)),
      (error) => own.signal.aborted || fill(estimate, notice("warn", capital(error.message))),
    );
  });
  const change = (changes = {}) => {
    if ("output" in changes && !draft.previous) draft.subject = ""; // it may be another text altogether
    keepDraft("review", Object.assign(draft, changes));
    fill(size, draft.output && `${whole(Array.from(draft.output).length)} of ${whole(session.max_chars)}`);
    reckon();
  };
  const replace = (changes) => {
    show(holder, visit, { ...draft, ...structuredClone(changes), subject: "", previous: "" });
    holder.querySelector("textarea").focus();
  };
  const start = async () => {
    // A subject of its own lets the next review of this text say what was fixed, and keep what was dismissed.
    const subject = admin ? draft.subject || `console:${crypto.getRandomValues(new Uint32Array(2)).join("")}` : null;
    const { id } = await post("/api/review", { ...request(), subject, async: true });
    keepDraft("review", { ...draft, subject, previous: "" });
    go(pageOf(id));
  };

  const box = (label, name, more, ...extras) => {
    const area = h("textarea", { value: draft[name], oninput: () => change({ [name]: area.value }), ...more });
    const picker = takesFiles(area, "Open a file", (_, text) => change({ [name]: (area.value = text) }));
    return field(label, area, ...extras, picker);
  };
  const texts = h(
    "div.card.stack",
    draft.previous &&
      notice(
        "info",
        "This follows ",
        h("a", { href: pageOf(draft.previous) }, "an earlier review"),
        ", and will say what was fixed. ",
        button("Treat as new", () => replace({}), "link"),
      ),
    box(
      "Content",
      "output",
      { rows: 13, required: true, spellcheck: "false", placeholder: "Paste what the agent wrote, or drop a file here" },
      size,
    ),
    box("Task", "task", { rows: 2, placeholder: "What was it asked to do? (optional)" }, h("span.end")),
    sources(draft, change),
  );
  const choices = h(
    "div.card.stack",
    field(
      "Kind",
      select(
        session.kinds.map((kind) => [kind, named(kind)]),
        draft.kind,
        (kind) => change({ kind }),
      ),
    ),
    field(
      "Tier",
      select(TIERS, draft.tier, (tier) => change({ tier })),
    ),
    fill(estimate, seats(session.seats)),
    errors,
    submit,
    h("p.muted.hint", h("kbd", "Ctrl"), " ", h("kbd", "Enter")),
  );
  const samples = session.samples.map(({ label, ...sample }) => button(label, () => replace(sample), "small"));
  fill(
    holder,
    heading(
      "Review",
      "Code proves what it can, a committee of models judges the rest, and plain rules give the verdict.",
    ),
    withoutJudges(
      session,
      "Code still checks sums, dates and percentages, but nothing can pass until a model has read it.",
    ),
    h(
      "div.row.samples",
      h("span.muted", "Try a sample"),
      samples,
      button("Clear", () => replace(BLANK), "quiet.small.end"),
    ),
    submitsOnControlEnter(form("with-aside", submit, errors, start, texts, choices)),
  );
  change();
}

export function withoutJudges(session, consequence) {
  if (session.seats.length) return null;
  const play = (event) =>
    attempt(event.currentTarget, async () => go(pageOf((await post("/api/demo", { async: true })).id)));
  return h(
    "section.card.welcome",
    h(
      "div",
      h("h2", session.problem ? "The committee cannot sit" : "No judges yet"),
      h("p", session.problem ? capital(session.problem) : consequence),
    ),
    h(
      "div.row",
      button([icon("play"), "Play a recorded review"], play),
      h("a.button.primary", { href: "/settings" }, "Add a key in Settings"),
    ),
  );
}

function sources(draft, change) {
  const list = h("div.stack");
  const draw = () => {
    const editors = draft.sources.map((source, index) => {
      const edit = (name) => (event) => {
        source[name] = event.target.value;
        change();
      };
      const remove = () => {
        draft.sources.splice(index, 1);
        change();
        draw();
        adder.focus();
      };
      return h(
        "div.source",
        h("input", { value: source.name, "aria-label": `Name of source ${index + 1}`, oninput: edit("name") }),
        button(icon("cross"), remove, "quiet.square", { "aria-label": `Remove source ${index + 1}` }),
        h("textarea", { value: source.text, rows: 3, "aria-label": `Source ${index + 1}`, oninput: edit("text") }),
      );
    });
    fill(
      list,
      editors.length ? editors : h("p.dropzone", "Drop files that the content must be faithful to (optional)"),
    );
  };
  const add = (name, text) => {
    change({ sources: [...draft.sources, { name, text }] });
    draw();
  };
  const addBlank = () => {
    add(`source ${draft.sources.length + 1}`, "");
    list.lastChild.querySelector("textarea").focus();
  };
  const adder = button([icon("plus"), "Paste a source"], addBlank, "quiet.small.end");
  draw();
  return h("div.field", h("div.label", h("strong", "Sources"), adder, takesFiles(list, "Open files", add, true)), list);
}

export function seats(seated) {
  return h(
    "div",
    h("span.caption", "Judges"),
    seated.length
      ? h(
          "ul.plain",
          seated.map((seat) => h("li", judge(seat.judge))),
        )
      : h("p.muted", "None"),
  );
}

function costs(found) {
  if (!found.max_calls)
    return h(
      "p.muted",
      found.seats.length
        ? "Code already proves an error, so no judge will be asked. It costs nothing."
        : "Only code will read it. It costs nothing.",
    );
  const line = (label, usd, calls) =>
    h("p.cost", h("span.muted", label), h("span", h("strong", money(usd)), ` · ${count(calls, "call")}`));
  return h(
    "div",
    line("Likely", found.likely_cost_usd, found.likely_calls),
    line("At most", found.max_cost_usd, found.max_calls),
    found.notes.map((note) => h("p.muted", note)),
  );
}
