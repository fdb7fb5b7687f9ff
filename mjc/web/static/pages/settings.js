// Settings: keys, tiers, seats, the rule, the screen and the hooks' switch. Each change is saved as it is made.

import { get, post } from "../parts/api.js";
import { button, card, field, folded, heading, judge, notice, select, table, tag, toggle } from "../parts/controls.js";
import { fill, h, icon } from "../parts/dom.js";
import { attempt, form, toast } from "../parts/states.js";
import { capital, whole } from "../parts/words.js";

const TIERS = {
  eco: "Two budget models",
  standard: "Two budget models and a flagship",
  strict: "Three flagships, and no screen",
};

const RULES = [
  ["majority", "Majority: two thirds decide"],
  ["veto", "Veto: one located issue blocks"],
  ["weighted", "Weighted: as learnt from labels"],
];

export async function show(holder, { signal }) {
  const view = { settings: await get("/api/settings", signal), tests: new Map(), editing: null };
  // Controls carry a `name`, so that the one in use has the focus again after a redraw.
  view.draw = (focus = document.activeElement?.name) => {
    const open = holder.querySelector("details")?.open;
    fill(
      holder,
      heading("Settings", "Changes hold at once, for the command line and agents too."),
      view.settings.problem && notice("bad", capital(view.settings.problem)),
      h("div.halves", keys(view), h("div.stack", tiers(view), seats(view), switches(view))),
      h(
        "section.card.folds",
        folded(`Model catalogue (${view.settings.models.length})`, () => catalogue(view)),
      ),
    );
    holder.querySelector("details").open = open;
    [...holder.querySelectorAll("[name]")].find(({ name }) => name === focus)?.focus();
  };
  view.save = async (changes, focus) => {
    view.settings = await post("/api/settings", changes);
    view.draw(focus);
    toast("Saved");
  };
  view.saveOrUndo = (changes) =>
    view.save(changes).catch((error) => {
      view.draw();
      toast(capital(error.message), true);
    });
  view.draw();
}

function keys(view) {
  const lead = "Three makers is best. A key is saved for your user alone, and is never shown again.";
  const inUseFirst = view.settings.providers.toSorted((a, b) => Boolean(b.key) - Boolean(a.key));
  return card(
    "Keys",
    lead,
    h(
      "ul.providers",
      inUseFirst.map((provider) => keyRow(provider, view)),
    ),
  );
}

function keyRow({ name, key, saved, takes_key: takesKey }, view) {
  const path = `/api/keys/${encodeURIComponent(name)}`;
  const edit = (editing) => {
    view.editing = editing;
    view.draw(editing ? "key" : `edit ${name}`);
  };
  const store = async (value) => {
    view.settings = await post(path, { key: value });
    view.tests.delete(name);
    edit(null);
    toast(value ? "Saved" : "Removed");
  };
  const test = async () => {
    view.tests.set(name, await post(`${path}/test`));
    view.draw();
  };
  const action = (label, id, onclick) =>
    button(label, onclick, "quiet.small", { name: `${id} ${name}`, "aria-label": `${label}: ${name}` });
  const input = h("input", {
    type: "password",
    name: "key",
    required: true,
    autocomplete: "off",
    "aria-label": `Key for ${name}`,
    placeholder: "Paste the key",
  });
  const submit = h("button.small.primary", "Save");
  const result = view.tests.get(name);
  const state =
    key === "needs no key" || (!key && !takesKey)
      ? tag("Needs no key")
      : key && tag(key.endsWith(".json") ? "Key saved" : `From ${key}`, "good");
  return h(
    "li",
    { "aria-label": name },
    h(
      "div.row",
      h("strong", name),
      state,
      h(
        "span.row.end",
        (key || !takesKey) && action("Test", "test", (event) => attempt(event.currentTarget, test)),
        saved && action("Remove", "remove", (event) => attempt(event.currentTarget, () => store(null))),
        action(saved ? "Replace" : "Add key", "edit", () => edit(name)),
      ),
    ),
    view.editing === name &&
      form(
        "row",
        submit,
        null,
        () => store(input.value),
        input,
        submit,
        button("Cancel", () => edit(null), "quiet.small"),
      ),
    result &&
      h(
        "p.row",
        { role: "status" },
        tag(result.ok ? "Works" : "Failed", result.ok ? "good" : "bad"),
        h("span.muted", capital(result.message)),
      ),
  );
}

function tiers(view) {
  const { current, tiers: filled } = view.settings;
  const choice = (tier) => {
    const pressed = !current.committee?.length && current.tier === tier;
    const label = [
      h("strong", capital(tier)),
      h("span.muted", TIERS[tier]),
      filled[tier].length ? filled[tier].map((seat) => judge(seat.judge)) : h("span.muted", "No seats with your keys"),
    ];
    // An empty tier must not unseat a committee that works.
    const disabled = !filled[tier].length && view.settings.seats.length > 0 && !pressed;
    return button(label, () => view.saveOrUndo({ tier }), "tier", {
      name: tier,
      "aria-pressed": String(pressed),
      disabled,
    });
  };
  return card(
    "Tier",
    "One click fills the seats from your keys, distinct makers first.",
    h("div.tiers", Object.keys(TIERS).map(choice)),
  );
}

function seated({ settings }) {
  return settings.current.committee?.length ? settings.current.committee : settings.seats.map((seat) => seat.judge);
}

function usable({ settings }) {
  const keyed = settings.providers.filter(({ key }) => key).map(({ name }) => name);
  return [
    ...settings.models.map((model) => model.judge).filter((name) => keyed.includes(name.split(":")[0])),
    ...settings.commands,
  ];
}

function seats(view) {
  const names = seated(view);
  const row = (name) => {
    const remove = () => view.saveOrUndo({ committee: names.filter((other) => other !== name) });
    const family = view.settings.seats.find((seat) => seat.judge === name)?.family;
    return h(
      "li.row",
      judge(name),
      family && h("span.muted", `${family} family`),
      button(icon("cross"), remove, "quiet.square.end", { "aria-label": `Unseat ${name}` }),
    );
  };
  const input = h("input", {
    name: "seat",
    list: "judges",
    required: true,
    autocomplete: "off",
    "aria-label": "Judge to seat",
    placeholder: "provider:model",
  });
  const known = h(
    "datalist",
    { id: "judges" },
    usable(view)
      .filter((name) => !names.includes(name))
      .map((value) => h("option", { value })),
  );
  const submit = h("button", "Seat");
  const errors = h("div", { role: "alert" });
  const lead = view.settings.current.committee?.length
    ? "Your own committee, in place of a tier."
    : "Filled by the tier. Change one to make your own committee.";
  return card(
    "Seats",
    lead,
    names.length
      ? h("ul.plain", names.map(row))
      : h("p.muted", "Nobody sits yet. Add a key, or seat a local model such as ollama:qwen2.5:14b."),
    form(
      "row",
      submit,
      errors,
      () => view.save({ committee: [...names, input.value.trim()] }, "seat"),
      input,
      known,
      submit,
    ),
    errors,
  );
}

function switches(view) {
  const { current } = view.settings;
  const flip = (name, label, about) => {
    const element = toggle(label, about, current[name], (on) => view.saveOrUndo({ [name]: on }));
    element.querySelector("input").name = name;
    return element;
  };
  const judges = [...new Set([...seated(view), ...usable(view), current.screen_model].filter(Boolean))].map((name) => [
    name,
    name,
  ]);
  const screener = select(
    [["auto", "The cheapest seat"], ...judges],
    current.screen_model ?? "auto",
    (name) => view.saveOrUndo({ screen_model: name }),
    { name: "screen_model" },
  );
  const onchange = ({ target }) => target.reportValidity() && view.saveOrUndo({ screen_conf: target.valueAsNumber });
  const threshold = h("input", {
    type: "number",
    name: "screen_conf",
    min: 0,
    max: 1,
    step: 0.01,
    required: true,
    value: current.screen_conf,
    onchange,
  });
  return card(
    "Rule, screen and hooks",
    null,
    field(
      "Rule",
      select(RULES, current.rule ?? "majority", (rule) => view.saveOrUndo({ rule }), { name: "rule" }),
    ),
    flip("screen_enabled", "Screen", "One cheap judge reads first, and its confident pass ends the review."),
    current.screen_enabled &&
      h("div.pair-of-fields", field("Screening judge", screener), field("Confidence to pass", threshold)),
    flip("auto_review", "Auto-review", "Hooks review what your agents write. Off pauses them."),
  );
}

function catalogue(view) {
  const [names, free] = [seated(view), usable(view)];
  const price = (usd) => (usd === undefined ? "–" : `$${usd.toFixed(2)}`);
  const rows = view.settings.models.map((model) => {
    const seat = button("Seat", () => view.saveOrUndo({ committee: [...names, model.judge] }), "small", {
      "aria-label": `Seat ${model.judge}`,
    });
    const state = names.includes(model.judge)
      ? tag("Seated", "good")
      : free.includes(model.judge)
        ? seat
        : h("span.muted", "No key");
    return [
      judge(model.judge),
      model.family,
      model.grade ?? "–",
      price(model.input),
      price(model.output),
      model.context ? whole(model.context) : "–",
      state,
    ];
  });
  return [
    h(
      "p.muted",
      `Prices are per million tokens, as of ${view.settings.catalogue_as_of}. Endpoints and command judges are set in settings.json alone.`,
    ),
    table("Models", ["Judge", "Family", "Grade", "#Input", "#Output", "#Context", "#Seat"], rows),
  ];
}
