// The parts of a result below its issues: what only some reviews have, the rounds, and the raw record.

import { badge, card, folded, judge, table, tag } from "./controls.js";
import { h } from "./dom.js";
import { pageOf } from "./places.js";
import { count, duration, money, named, percent, whole } from "./words.js";

const said = (judges) =>
  Object.entries(judges ?? {}).map(([name, status]) => h("span.pair", judge(name), named(status)));
const some = (list) => list?.length > 0;

export function forHuman({ unresolved_for_human: points }) {
  return (
    some(points) &&
    card(
      "For a human to settle",
      null,
      h(
        "ul.points",
        points.map((point) => h("li", point)),
      ),
    )
  );
}

export function rereview({ rereview: again }) {
  if (!again) return null;
  const earlier = h("a", { href: pageOf(again.previous) }, "the last review");
  const lead = [
    "Against ",
    earlier,
    `: ${again.fixed.length} fixed, ${again.open.length} still open, ${again.new.length} new.`,
  ];
  const fixed = again.fixed.map(({ quote, description }) => h("li", quote && [h("del", quote), " "], description));
  const unread =
    some(again.not_checked) &&
    h(
      "p.muted",
      `No judge read this time, so ${count(again.not_checked.length, "earlier issue")} could not be checked.`,
    );
  return card("What changed", lead, some(fixed) && h("ul.points", fixed), unread);
}

export function optionalSections({ clauses, commitments, unrequested, coverage, round2, weighting }) {
  const statuses = (title, name, rows) => {
    const cells = rows.map((row) => [row.title ?? row.text, badge(row.status), said(row.judges)]);
    return card(title, null, h("div.statuses", table(title, [name, "Status", "Judges"], cells)));
  };
  return [
    some(clauses) && statuses("Clauses", "Clause", clauses),
    some(commitments) && statuses("What the plan promised", "Commitment", commitments),
    some(unrequested) &&
      card(
        "Not in the plan",
        null,
        h(
          "ul.points",
          unrequested.map((one) => h("li", judge(one.judge), one.description)),
        ),
      ),
    some(round2) &&
      card(
        "Second round",
        null,
        table(
          "Second round",
          ["Judge", "Before", "After"],
          round2.map((row) => [judge(row.judge), badge(row.before), badge(row.after)]),
        ),
      ),
    weighting && weights(weighting),
    coverage && covered(coverage),
  ];
}

function weights({ weights: each, pass_below: passBelow, block_at: blockAt }) {
  const rows = Object.entries(each).map(([name, weight]) => [judge(name), weight]);
  const lead = `Objections pass below a weight of ${passBelow}, and block at ${blockAt}.`;
  return card("Weights", lead, table("Weights", ["Judge", "#Weight"], rows));
}

function covered({ chars, read_chars: read, parts = [], skipped = [] }) {
  if (parts.length < 2 && !skipped.length && [0, chars].includes(read)) return null; // the verdict has said it
  const rows = [
    ...parts.map((part) => [
      part.label,
      part.lines.join("–"),
      part.read ? tag("Read", "good") : tag("Not read", "bad"),
    ]),
    ...skipped.map(({ path, reason }) => [path, "", [tag("Left out"), " ", reason]]),
  ];
  const lead = `Judges read ${whole(read)} of ${count(chars, "character")}.`;
  return card("Coverage", lead, some(rows) && table("Coverage", ["Part", "Lines", "State"], rows));
}

export function rounds({ rounds: held }) {
  if (!some(held)) return null;
  const split = held.some(({ part }) => part > 1);
  const standing = new Map();
  const items = held.map((round, index) => {
    const debates = held
      .slice(0, index + 1)
      .filter(({ kind, part }) => kind === "debate" && part === round.part).length;
    const title = `${split ? `Part ${round.part}: ` : ""}${named(round.kind)}${round.kind === "debate" ? `, round ${debates}` : ""}`;
    const opinions = round.opinions.map((opinion) => {
      const seat = `${round.part} ${opinion.seat}`;
      const before = round.kind === "debate" && standing.get(seat);
      if (opinion.verdict !== "abstain") standing.set(seat, opinion.verdict);
      return vote(opinion, before);
    });
    return h("li", h("h3.step", title), h("ul.seats", opinions));
  });
  return card("Round by round", null, h("ol.board", items));
}

function vote({ judge: name, verdict, confidence, error, issues, overruled, elapsed_s: elapsed }, before) {
  const moved = before && before !== verdict && verdict !== "abstain";
  const note = [confidence !== null && `${percent(confidence)} sure`, duration(elapsed)].filter(Boolean).join(" · ");
  return h(
    "li.seat",
    judge(name),
    h("div", badge(verdict), moved && tag(`Was: ${named(before).toLowerCase()}`, "info"), h("span.muted", note)),
    error && h("p.muted", error),
    overruled && h("p.muted", `It voted ${overruled}, on issues that a person had dismissed.`),
    issues.map(({ quote, description }) => h("p.remark", quote && [h("q", quote), " "], description)),
  );
}

export function rawRecord({ calls, input }) {
  const texts = [...(input?.sources ?? []), ...(input?.memory ?? [])];
  const reply = (call) => {
    const spent = `${count(call.prompt_tokens + call.completion_tokens, "token")} · ${money(call.cost_usd)} · ${duration(call.elapsed_s)}`;
    return h(
      "div",
      h("p", judge(call.judge), h("span.muted", `${named(call.stage)} · ${spent}`)),
      h("pre", call.error ?? call.reply),
    );
  };
  return (
    (some(calls) || some(texts)) &&
    h(
      "section.card.folds",
      some(texts) &&
        folded(`Sources (${texts.length})`, () =>
          texts.map(({ name, text }) => h("div", h("h3", name), h("pre", text))),
        ),
      some(calls) && folded(`Raw replies (${calls.length})`, () => calls.map(reply)),
    )
  );
}
