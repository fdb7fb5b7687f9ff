// Small pieces that several pages share.

import { h, icon } from "./dom.js";
import { named } from "./words.js";

const TONES = {
  good: ["pass", "met", "unanimous", "supermajority", "elimination"],
  warn: ["revise", "partial", "override"],
  bad: ["reject", "missing"],
  ask: ["need_human", "contested", "unclear", "deadlock"],
};
const TONE_ICONS = { good: "check", warn: "pen", bad: "cross", ask: "person", none: "dash" };
let ids = 0;

export const toneOf = (term) => Object.keys(TONES).find((tone) => TONES[tone].includes(term)) ?? "none";
export const iconOf = (term) => icon(TONE_ICONS[toneOf(term)]);
export const badge = (term, text = named(term)) => h(`span.badge.${toneOf(term)}`, iconOf(term), text);
export const tag = (text, tone = "none") => h(`span.badge.${tone}`, text);
export const judge = (name) => h("bdi.judge", name);
export const notice = (tone, ...children) =>
  h(`div.notice.${tone}`, icon(tone === "info" ? "info" : "alert"), h("div", children));
export const button = (label, onclick, style = "plain", more = {}) =>
  h(`button.${style}`, { type: "button", onclick, ...more }, label);
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );

export function heading(title, lead, ...actions) {
  return h("div.heading", h("div", h("h1", title), lead && h("p.muted", lead)), h("div.row", actions));
}

export function card(title, lead, ...children) {
  return h("section.card", { "aria-label": title }, h("header", h("h2", title), lead && h("p.muted", lead)), children);
}

export function field(label, control, ...extras) {
  control.id = `field-${++ids}`;
  return h("div.field", h("div.label", h("label", { for: control.id }, label), extras), control);
}

/** `options` are [value, label] pairs. */
export function select(options, value, onchange, more = {}) {
  const choices = options.map(([each, label]) => h("option", { value: each }, label));
  return h("select", { value, onchange: (event) => onchange(event.target.value), ...more }, choices);
}

export function toggle(label, about, checked, onchange) {
  const box = h("input", { type: "checkbox", role: "switch", checked, onchange: () => onchange(box.checked, box) });
  return h("label.toggle", h("span", h("strong", label), h("span.muted", about)), box);
}

/** A column whose name starts with "#" holds figures. */
export function table(label, columns, rows) {
  const kind = (index) => (columns[index].startsWith("#") ? ".figure" : "");
  const head = h(
    "tr",
    columns.map((name, index) => h(`th${kind(index)}`, { scope: "col" }, name.replace("#", ""))),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((cell, index) => h(`td${kind(index)}`, cell)),
    ),
  );
  return h(
    "div.scroll",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table", h("thead", head), h("tbody", body)),
  );
}

/** Its content is built when it is first opened. */
export function folded(summary, content) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(h("div.unfolded", content())), { once: true });
  return details;
}

export function submitsOnControlEnter(form) {
  form.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
  );
  return form;
}
