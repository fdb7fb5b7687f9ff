// Charts as plain elements, so that they reflow at any width and a screen reader gets every figure.

import { h } from "./dom.js";
import { percent } from "./words.js";

const share = (value, most) => `${most > 0 ? (100 * value) / most : 0}%`;
const tone = (series) => ({ "--tone": `var(--series-${series})` });

export const legend = (names) =>
  h(
    "div.row.legend",
    names.map((name, series) => h("span", { style: tone(series) }, name)),
  );

/** Rows of {label, value, text}, each perhaps with the `low` and `high` of an interval. A null value has no bar. */
export function bars(rows, { series = 0, most = Math.max(...rows.map(({ value }) => value ?? 0)) } = {}) {
  const row = ({ label, value, low, high, text }) =>
    h(
      "li",
      h("span.name", label),
      h(value === null ? "span.muted" : "span.amount", text),
      h(
        "span.track",
        value !== null && h("span.bar", { style: { width: share(value, most) } }),
        low !== undefined && h("span.interval", { style: { left: share(low, most), width: share(high - low, most) } }),
      ),
    );
  return h("ul.bars", { style: tone(series) }, rows.map(row));
}

/** Stacked columns of {label, values}. `format` words a value, and `names` the series. */
export function columns(days, names, format) {
  const most = roundedUp(
    Math.max(...days.map(({ values }) => values.reduce((sum, value) => sum + Math.max(0, value), 0))),
  );
  const column = ({ label, values }) => {
    const said = `${label}: ${values.map((value, series) => `${names[series].toLowerCase()} ${format(value)}`).join(", ")}`;
    const pieces = values.map((value, series) =>
      h("span", { style: { ...tone(series), height: share(Math.max(0, value), most) } }),
    );
    return h("div.column", { role: "img", title: said, "aria-label": said }, pieces);
  };
  const ticks = [days[0], days[Math.floor(days.length / 2)], days.at(-1)].map(({ label }) => h("span", label));
  const scale = [most, most / 2, 0].map((value) => h("span", format(value)));
  return h(
    "figure.columns",
    h("div.scale", scale),
    h("div.plot", days.map(column)),
    h("div.ticks", ticks),
    legend(names),
  );
}

function roundedUp(value) {
  if (value <= 0) return 2;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [2, 4, 6, 8, 10].find((step) => step * unit >= value);
}

/** A square of shares. `between(a, b)` gives {share, note}, or nothing. */
export function matrix(label, names, draw, between) {
  const cell = (a, b) => {
    const found = a !== b && between(a, b);
    return found
      ? h(
          "td",
          { title: `${a} and ${b}: ${found.note}`, style: { "--share": percent(found.share ** 3 * 0.55) } },
          percent(found.share),
        )
      : h("td.muted", "–");
  };
  const head = h(
    "tr",
    h("td"),
    names.map((name, index) => h("th", { scope: "col", title: name, "aria-label": name }, index + 1)),
  );
  const rows = names.map((a, index) =>
    h(
      "tr",
      h("th", { scope: "row" }, `${index + 1}  `, draw(a)),
      names.map((b) => cell(a, b)),
    ),
  );
  return h(
    "div.scroll",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table.matrix", h("thead", head), h("tbody", rows)),
  );
}
