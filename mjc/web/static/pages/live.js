// Live: the reviews that any process on this home is running.

import { every, follow } from "../parts/api.js";
import { Board } from "../parts/board.js";
import { badge, heading, tag } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { again, pageOf } from "../parts/places.js";
import { empty } from "../parts/states.js";
import { ago, count, door, duration, named } from "../parts/words.js";

const ENDED_SHOWN = 8;
const RUNNING_SHOWN = 60;
const CONNECTION = {
  open: ["Connected", "good"],
  reconnecting: ["Reconnecting", "warn"],
  refused: ["Disconnected", "bad"],
};

export function show(holder, { signal }) {
  const runs = new Map();
  const connection = h("span", { role: "status" });
  const running = h("section.stack", { "aria-label": "Running" });
  const ended = h("section.stack", { "aria-label": "Just finished" });
  const idle = h(
    "div.card",
    empty(
      "pulse",
      "Nothing is running",
      h("p", "Reviews from the command line, hooks, MCP and the API appear here as they start."),
    ),
  );
  const [runningTitle, endedTitle] = [h("h2"), h("h2", "Just finished")];
  let frame = null;

  const draw = () => {
    frame = null;
    const all = [...runs.values()].reverse();
    const open = all.filter(({ board }) => board.running);
    const over = all.filter(({ board }) => !board.running).sort((a, b) => b.lastAt - a.lastAt);
    for (const { id } of over.splice(ENDED_SHOWN)) runs.delete(id);
    const shown = open.slice(0, RUNNING_SHOWN);
    fill(
      runningTitle,
      `${count(open.length, "review")} running`,
      open.length > shown.length && `; these are the newest ${shown.length}`,
    );
    arrange(running, open.length ? [runningTitle, ...shown.map(drawn)] : [idle]);
    arrange(ended, over.length ? [endedTitle, ...over.map(drawn)] : []);
  };
  const hear = (event) => {
    if (!runs.has(event.review_id)) runs.set(event.review_id, run(event));
    Object.assign(runs.get(event.review_id), { lastAt: event.at }).board.hear(event);
    frame ??= requestAnimationFrame(draw);
  };
  fill(holder, heading("Live", "Every review on this home, judge by judge.", connection), running, ended);
  draw();
  every(1000, signal, draw);
  follow("/api/live", signal, hear, (state) => {
    fill(connection, tag(...CONNECTION[state]));
    if (state === "refused") setTimeout(() => signal.aborted || again(), 2000);
  });
}

/** Moves nothing that is already in place, so that the keyboard keeps its focus. */
function arrange(holder, children) {
  for (const child of [...holder.children]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, index) => holder.children[index] === child || holder.insertBefore(child, holder.children[index] ?? null),
  );
}

function run({ review_id: id, detail }) {
  const [board, state] = [new Board(), h("div.row")];
  const title = h("h3", h("a", { href: pageOf(id) }, detail.title ?? id));
  const about = [detail.rubric && named(detail.rubric), detail.origin && `from ${door(detail.origin)}`]
    .filter(Boolean)
    .join(" · ");
  return {
    id,
    board,
    state,
    element: h("article.card.run", h("header", h("div", title, h("p.muted", about)), state), board.element),
  };
}

function drawn({ board, state, element, lastAt }) {
  if (board.finished && board.element.parentNode === element) {
    board.element.replaceWith(h("details", h("summary", board.finished.detail.reason), h("div.unfolded")));
    element.querySelector(".unfolded").append(board.element);
  }
  const since = h("span.muted", ago(new Date(lastAt * 1000)));
  if (board.finished) fill(state, since, badge(board.finished.detail.verdict));
  else if (board.lost) fill(state, h("span.muted", "Its process stopped without a verdict"), tag("Lost", "bad"));
  else
    fill(
      state,
      board.started && h("span.muted", duration(Math.max(0, Date.now() / 1000 - board.started.at))),
      tag("Running", "info"),
    );
  board.draw();
  return element;
}
