// The result of a deliberation: how each expert's position moved, round by round.

import { card, judge, notice, table, tag } from "./controls.js";
import { h } from "./dom.js";
import { capital, named, percent } from "./words.js";

const COLOURS = 6;

export function deliberation(record, visit, summary) {
  const found = record.document;
  const colour = (position) => ({ "--tone": `var(--series-${found.options.indexOf(position) % COLOURS})` });
  const chip = (position) =>
    position === null ? tag("Abstained") : h("span.badge", { style: colour(position) }, position);
  const figures = [
    ["Outcome", named(found.outcome)],
    found.decision !== null && ["Confidence", percent(found.confidence)],
    ["Experts", found.experts.length],
  ];
  const title = found.decision === null ? named(found.outcome) : `Decision: ${found.decision}`;
  return [
    summary(record, { term: found.outcome, title, reason: found.reason, figures }),
    found.override &&
      notice(
        "warn",
        h("strong", "This is one model's decision, not the panel's. "),
        judge(found.override.judge),
        found.override.reasoning,
      ),
    card("Question", null, h("p.question", found.question)),
    found.rounds.length > 0 &&
      card(
        "How positions moved",
        "Support is weighted by conviction and evidence.",
        support(found, colour, chip),
        paths(found, chip),
      ),
    found.dissent.length > 0 &&
      card(
        found.decision === null ? "Every position" : "Dissent",
        null,
        h(
          "ul.seats",
          found.dissent.map((one) => said(one, chip)),
        ),
      ),
    found.convergence.length > 0 &&
      card(
        "Converging",
        null,
        h(
          "ul.points",
          found.convergence.map((one) => h("li", h("strong", `${named(one.strategy)}: `), one.detail)),
        ),
      ),
    found.rounds.length > 0 &&
      card(
        "Round by round",
        null,
        h(
          "ol.board",
          found.rounds.map((round) => ballot(round, chip)),
        ),
      ),
  ];
}

const titleOf = ({ kind, number }) => (kind === "vote" ? "First vote" : `Debate ${number - 1}`);

function support({ rounds, options }, colour, chip) {
  const bar = (round) => {
    const held = options.filter((option) => round.shares[option] > 0);
    const label = held.map((option) => `${option} ${percent(round.shares[option])}`).join(", ");
    const pieces = held.map((option) =>
      h(
        "span",
        { title: option, style: { ...colour(option), width: `${round.shares[option] * 100}%` } },
        percent(round.shares[option]),
      ),
    );
    return [
      h("span.muted", titleOf(round)),
      h("div.shares", { role: "img", "aria-label": `${titleOf(round)}: ${label}` }, pieces),
    ];
  };
  return [h("div.support", rounds.map(bar)), h("div.row", options.map(chip))];
}

function paths({ experts, rounds }, chip) {
  const rows = experts.map((expert) => {
    const votes = rounds.map((round) => round.votes.find((vote) => vote.expert === expert.name));
    const cell = (vote) =>
      vote &&
      h(
        "div.path",
        chip(vote.position),
        vote.moved_from && h("strong", "moved"),
        vote.conviction && h("span.muted", vote.conviction),
      );
    return [
      h(
        "div.what",
        h("span", h("strong", expert.name), " ", expert.eliminated && tag("Eliminated")),
        h("span.muted", judge(expert.judge)),
      ),
      ...votes.map(cell),
    ];
  });
  return table("Positions", ["Expert", ...rounds.map(titleOf)], rows);
}

function ballot(round, chip) {
  const asked = round.question && h("p", h("span.muted", "The overseer asks: "), round.question);
  return h(
    "li",
    h("h3.step", titleOf(round)),
    h(
      "div.stack",
      asked,
      h(
        "ul.seats",
        round.votes.map((vote) => said(vote, chip)),
      ),
    ),
  );
}

function said(
  { expert, position, conviction, evidence_quality: evidence, reasoning, dissent_points: points, error, eliminated },
  chip,
) {
  return h(
    "li.seat",
    h("strong", expert),
    h(
      "div",
      chip(position),
      eliminated && tag("Eliminated"),
      conviction && h("span.muted", `${capital(conviction)} conviction · ${evidence} evidence`),
    ),
    h("p.remark", error ?? reasoning),
    points.length > 0 &&
      h(
        "ul.points.muted",
        points.map((point) => h("li", point)),
      ),
  );
}
