// One running review, stage by stage and judge by judge, from its events.

import { badge, judge, tag } from "./controls.js";
import { fill, h, icon } from "./dom.js";
import { count, duration, named, percent } from "./words.js";

const GRACE_S = 2;
const now = () => Date.now() / 1000;

export class Board {
  element = h("ol.board");
  started = null;
  finished = null;
  #steps = [];

  /** A process that was killed never says that it finished. */
  get lost() {
    return !this.finished && this.started !== null && now() > this.started.at + this.started.detail.timeout_s + GRACE_S;
  }

  get running() {
    return !this.finished && !this.lost;
  }

  hear(event) {
    if (event.kind === "started") this.started = event;
    else if (event.kind === "finished") this.finished = event;
    else if (event.kind === "stage") this.#open(event);
    else if (event.judge) {
      const { seats, byExpert } = this.#steps.findLast(({ stage }) => stage === event.stage) ?? this.#open(event);
      const who = byExpert ? event.detail.expert : event.judge; // several experts may share one model
      if (who) seats.set(who, { ...event, judge: who, since: seats.get(who)?.since ?? event.at });
    }
  }

  #open({ stage, at, detail: { experts } }) {
    const seats = new Map(experts?.map((name) => [name, { kind: "asked", judge: name, detail: {}, since: at }]));
    this.#steps.push({ stage, seats, byExpert: Boolean(experts) });
    return this.#steps.at(-1);
  }

  draw() {
    const steps = this.#steps.map((step) => {
      const last = step === this.#steps.at(-1);
      const mark = last && this.running ? h("span.spinner") : icon(last && this.lost ? "dash" : "check");
      const seats = [...step.seats.values()].map((event) => this.#seat(event, last && this.running));
      return h("li", h("span.step", mark, named(step.stage)), h("ul.seats", seats));
    });
    return fill(this.element, steps);
  }

  #seat({ kind, judge: name, detail, at, since }, open) {
    const answered = kind === "answered" || kind === "voted";
    let state = tag(open ? "Reading" : "No answer");
    let note = open && `${Math.max(0, Math.floor(now() - since))} s`;
    if (kind === "retry" && open) [state, note] = [tag("Retrying", "warn"), detail.reason];
    if (answered && detail.error) [state, note] = [badge("abstain"), detail.error];
    else if (answered) {
      state = detail.expert
        ? tag(detail.verdict, "info")
        : detail.verdict
          ? badge(detail.verdict)
          : tag("Answered", "info");
      const sure = typeof detail.confidence === "number" && `${percent(detail.confidence)} sure`;
      note = [detail.issues && count(detail.issues, "issue"), sure, duration(at - since)].filter(Boolean).join(" · ");
    }
    return h(open && !answered ? "li.seat.pending" : "li.seat", judge(name), h("div", state, h("span.muted", note)));
  }
}
