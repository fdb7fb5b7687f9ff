// History: search, filter and page. The address holds the filters, so Back and a shared link keep them.

import { get, settled } from "../parts/api.js";
import { badge, button, heading, select } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { pageOf } from "../parts/places.js";
import { empty, failure } from "../parts/states.js";
import { ago, count, door, duration, moment, money, named } from "../parts/words.js";

const VERDICTS = [
  "pass",
  "revise",
  "reject",
  "need_human",
  "unreviewed",
  "unanimous",
  "supermajority",
  "elimination",
  "override",
  "deadlock",
  "no_quorum",
];

export async function show(holder, { session, signal }) {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  let earlier = history.state?.earlier ?? []; // the `before` of each newer page
  let latest = 0;
  const results = h("div.stack");

  const load = async (changes = {}) => {
    Object.assign(query, changes);
    const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
    history.replaceState({ earlier }, "", text ? `/history?${text}` : "/history");
    const own = ++latest;
    const shown = await get(`/api/reviews?${text}`, signal).then(listed, (error) => failure(error, () => load()));
    if (own === latest) fill(results, shown);
  };
  const filter = (changes) => {
    earlier = [];
    return load({ ...changes, before: "" });
  };
  const turn = async (before) => {
    await load({ before });
    results.querySelector("a")?.focus();
  };
  const listed = ({ reviews, next }) => {
    if (!reviews.length) return h("div.card", nothing(Object.values(query).some(Boolean)));
    const older = () => {
      earlier.push(query.before ?? "");
      turn(next);
    };
    const pager = h(
      "div.row.pager",
      button("Newer", () => turn(earlier.pop() ?? ""), "plain", { disabled: !query.before }),
      button("Older", older, "plain", { disabled: !next }),
    );
    return [h("ul.card.rows", { "aria-label": "Reviews" }, reviews.map(row)), Boolean(next || query.before) && pager];
  };

  const search = h("input", {
    type: "search",
    value: query.search ?? "",
    "aria-label": "Search",
    placeholder: "Search ids, paths, tasks and opening words",
  });
  search.addEventListener(
    "input",
    settled(200, signal, () => filter({ search: search.value.trim() })),
  );
  const chooser = (name, label, all, terms) =>
    select(
      [["", all], ...terms.map((term) => [term, named(term)])],
      query[name] ?? "",
      (value) => filter({ [name]: value }),
      { "aria-label": label },
    );
  const filters = h(
    "div.filters",
    { role: "search" },
    search,
    chooser("verdict", "Verdict", "Any verdict", VERDICTS),
    chooser("kind", "Kind", "Any kind", [...session.kinds, "deliberation"]),
  );
  await load();
  fill(holder, heading("History", "Every stored review and deliberation, newest first."), filters, results);
}

function nothing(filtered) {
  if (filtered)
    return empty(
      "search",
      "Nothing matches",
      h("p", "Try fewer words or another filter."),
      h("a.button", { href: "/history" }, "Clear the filters"),
    );
  return empty(
    "clock",
    "No reviews yet",
    h("p", "Each review is kept here, whether it came from this console, the command line or an agent."),
    h("a.button.primary", { href: "/" }, "Review something"),
  );
}

function row(review) {
  const created = new Date(review.created * 1000);
  const about = [
    named(review.kind),
    `from ${door(review.origin)}`,
    review.issues && count(review.issues, "issue"),
    review.cached ? "cached" : money(review.cost_usd),
    duration(review.elapsed_s),
  ];
  return h(
    "li",
    h(
      "a",
      { href: pageOf(review.id) },
      h("span", badge(review.verdict)),
      h("span.what", h("bdi.title", review.title), h("span.muted", about.filter(Boolean).join(" · "))),
      h("time.muted", { datetime: created.toISOString(), title: moment(created) }, ago(created)),
    ),
  );
}
