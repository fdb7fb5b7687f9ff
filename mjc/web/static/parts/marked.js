// The content, line by line, with each issue marked in place.

import { h } from "./dom.js";

export const blocks = (issue) =>
  issue.severity === "blocking" && !["unlocated", "refuted", "dismissed"].includes(issue.status);
export const weightOf = (issue) =>
  blocks(issue) ? "blocking" : ["refuted", "dismissed"].includes(issue.status) ? "cleared" : "advice";

/** Returns the element, and the marks of each issue by its index. `pick(index)` hears a click on a mark. */
export function marked({ content, origins }, issues, pick) {
  const points = Array.from(content); // offsets count code points, and a string's indexes do not
  const spans = issues
    .map((issue, index) => ({ ...issue, index }))
    .filter(({ start, end }) => start !== null && end > start);
  const cuts = new Set(spans.flatMap(({ start, end }) => [start, end]));
  const marks = issues.map(() => []);
  const lines = [h("div.line")];

  const add = (from, to) => {
    const text = points.slice(from, to).join("").replace(/\r$/, "");
    const over = spans.filter(({ start, end }) => start <= from && to <= end);
    if (!text || !over.length) return lines.at(-1).append(text);
    const heaviest = over.find(blocks) ?? over[0];
    const innermost = over.reduce((a, b) => (b.end - b.start < a.end - a.start ? b : a));
    const mark = h(
      `mark.${weightOf(heaviest)}`,
      { title: innermost.description, onclick: () => pick(innermost.index) },
      text,
    );
    const ending = over.filter(({ end }) => end <= to || !points.slice(to, end).join("").trim());
    if (ending.length) mark.dataset.number = ending.map(({ index }) => index + 1).join(",");
    for (const { index } of over) marks[index].push(mark);
    return lines.at(-1).append(mark);
  };

  let from = 0;
  for (let at = 0; at <= points.length; at++) {
    const feed = points[at] === "\n";
    if (!feed && !cuts.has(at) && at < points.length) continue;
    add(from, at);
    from = feed ? at + 1 : at;
    if (feed && from < points.length) lines.push(h("div.line"));
  }
  lines.forEach((line, index) => {
    const origin = origins[index]; // in a diff: [path, line in that file, width of the margin]
    const sign = origin?.[2] && line.textContent[0];
    line.dataset.line = !origins.length ? index + 1 : sign && sign !== "-" ? origin[1] : "";
    if (origins.length) line.classList.add(sign ? ({ "+": "added", "-": "removed" }[sign] ?? "kept") : "header");
  });
  return { element: h("div.content", { tabindex: 0, role: "group", "aria-label": "Reviewed content" }, lines), marks };
}
