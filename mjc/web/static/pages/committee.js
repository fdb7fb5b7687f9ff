// Committee: what each judge catches and costs, who agrees with whom, and spend over time.

import { get } from "../parts/api.js";
import { bars, columns, matrix } from "../parts/charts.js";
import { card, facts, heading, judge, select } from "../parts/controls.js";
import { fill, h } from "../parts/dom.js";
import { empty, failure } from "../parts/states.js";
import { count, duration, money, named, percent, whole } from "../parts/words.js";

const MEASURES = {
  cost_usd: ["Money", money],
  calls: ["Calls", whole],
  tokens: ["Tokens", whole],
  seconds: ["Time", duration],
};
const PERIODS = [7, 30, 90].map((days) => [days, `${days} days`]);

export async function show(holder, { signal }) {
  const [figures, savings] = await Promise.all([get("/api/committee", signal), get("/api/savings?days=30", signal)]);
  const top = heading("Committee", "What your judges catch and cost, from the reviews on this home.");
  if (!figures.judges.length && !savings.reviews) {
    const how = h(
      "p",
      "Figures appear once judges have reviewed something. Trust scores come from the issues that you adopt or reject, and from ",
      h("code", "mjc bench"),
      ".",
    );
    return fill(
      holder,
      top,
      h(
        "div.card",
        empty("chart", "Nothing to chart yet", how, h("a.button.primary", { href: "/" }, "Review something")),
      ),
    );
  }
  return fill(holder, top, figures.judges.length > 0 && judges(figures), spend(savings, signal));
}

function judges({ judges: all, agreement, reviews }) {
  const chart = (figure, options) =>
    bars(
      all.map((one) => ({ label: judge(one.judge), ...figure(one) })),
      options,
    );
  const rate = (name) => (one) => {
    const found = one[name];
    return found
      ? { ...found, text: `${percent(found.value)} (${Math.round(found.low * 100)}–${percent(found.high)})` }
      : { value: null, text: "no labels yet" };
  };
  const abstained = (one) => ({
    value: one.reviews ? one.abstentions / one.reviews : null,
    text: `${whole(one.abstentions)} of ${whole(one.reviews)}`,
  });
  const latency = (one) => ({
    value: one.latency_s,
    text: one.latency_s === null ? "no answer yet" : duration(one.latency_s),
  });
  const between = (a, b) => {
    const pair = agreement.find((each) => [a, b].includes(each.a) && [a, b].includes(each.b));
    return pair && { share: pair.share, note: `of ${count(pair.reviews, "review")}` };
  };
  const labelled = all.some((one) => one.catch_rate || one.false_alarm_rate);
  const trust = labelled
    ? h(
        "div.halves.apart",
        titled("Defects caught", chart(rate("catch_rate"), { most: 1, series: 1 })),
        titled("False alarms", chart(rate("false_alarm_rate"), { most: 1, series: 2 })),
      )
    : h(
        "p.dropzone",
        "No labels yet. Adopt or reject issues, or run ",
        h("code", "mjc bench"),
        ", and each judge gets a score.",
      );
  return [
    card(
      "Trust",
      "Against your labels. The thin line is the 95% interval: a long one means too few labels to tell.",
      trust,
    ),
    h(
      "div.tiles",
      card("Abstentions", "Times asked that gave no vote.", chart(abstained, { most: 1, series: 3 })),
      card("Latency", "The median time to a first vote.", chart(latency)),
      card(
        "Cost",
        `In the latest ${count(reviews, "judged review")}.`,
        chart((one) => ({ value: one.cost_usd, text: money(one.cost_usd) })),
      ),
      agreement.length > 0 &&
        card(
          "Who agrees with whom",
          "How often two judges voted alike before any debate.",
          matrix(
            "Agreement",
            all.map((one) => one.judge),
            judge,
            between,
          ),
        ),
    ),
  ];
}

const titled = (title, chart) => h("div.stack", h("h3", title), chart);

function spend(first, signal) {
  const body = h("div.stack");
  let savings = first;
  let measure = first.spent.cost_usd ? "cost_usd" : "calls";
  const draw = () => {
    const format = MEASURES[measure][1];
    const days = savings.per_day.map(({ date, spent, saved }) => ({
      label: new Date(`${date}T12:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" }),
      values: [spent[measure] ?? 0, saved[measure] ?? 0],
    }));
    const causes = Object.entries(savings.by_cause).map(([cause, saved]) => ({
      label: named(cause),
      value: Math.max(0, saved[measure] ?? 0),
      text: format(saved[measure]),
    }));
    const totals = [
      ["Reviews", whole(savings.reviews)],
      ["Spent", format(savings.spent[measure])],
      ["Saved", format(savings.saved[measure])],
    ];
    fill(
      body,
      facts([...totals, savings.unpriced > 0 && ["Without a price", count(savings.unpriced, "review")]]),
      h(
        "div.with-aside.apart",
        columns(days, ["Spent", "Saved"], format),
        titled("Saved by", bars(causes, { series: 1 })),
      ),
      h("p.muted", "Savings are estimates, against this baseline: ", savings.baseline),
    );
  };
  const period = async (days) => {
    try {
      savings = await get(`/api/savings?days=${days}`, signal);
      draw();
    } catch (error) {
      fill(
        body,
        failure(error, () => period(days)),
      );
    }
  };
  const remeasure = (name) => {
    measure = name;
    draw();
  };
  const measures = select(
    Object.entries(MEASURES).map(([name, [label]]) => [name, label]),
    measure,
    remeasure,
    { "aria-label": "Measure" },
  );
  draw();
  return h(
    "section.card.spend",
    { "aria-label": "Spend and savings" },
    h(
      "header.row",
      h("h2", "Spend and savings"),
      h("div.row.end", measures, select(PERIODS, 30, period, { "aria-label": "Period" })),
    ),
    body,
  );
}
