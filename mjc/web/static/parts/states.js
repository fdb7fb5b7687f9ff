// What a page shows when it has nothing else: waiting, empty, failed or locked.

import { post } from "./api.js";
import { button, notice } from "./controls.js";
import { fill, h, icon } from "./dom.js";
import { again } from "./places.js";
import { capital } from "./words.js";

let toastTimer;

export const waiting = (text = "Loading") => h("p.waiting", { role: "status" }, h("span.spinner"), text);

export function empty(symbol, title, ...children) {
  return h("div.empty", h("span.symbol", icon(symbol)), h("h2", title), children);
}

export function failure(error, retry) {
  const missing = error.status === 404;
  const way = missing ? h("a.button", { href: "/history" }, "Open History") : button("Try again", retry);
  return empty(
    "alert",
    missing ? "Not found" : "That did not work",
    h("p", { role: "alert" }, capital(error.message)),
    way,
  );
}

export function toast(text, bad = false) {
  const holder = fill(document.getElementById("toast"), h(bad ? "p.bad" : "p", text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(holder), bad ? 9000 : 2500);
}

/** Run one action at a time from `control`, and show its failure in `errors`, or else as a toast. */
export async function attempt(control, action, errors = null) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  if (errors) fill(errors);
  try {
    await action();
  } catch (error) {
    if (errors) fill(errors, notice("bad", capital(error.message)));
    else toast(capital(error.message), true);
  } finally {
    control.ariaBusy = null;
  }
}

/** A form that runs `action` when it is submitted. */
export function form(name, submit, errors, action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, action, errors);
  };
  return h(`form.${name}`, { onsubmit }, children);
}

export function unlock(needsAdmin) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    "aria-label": "Link or token",
    placeholder: "Paste the link or its token",
  });
  const submit = h("button.primary", "Unlock");
  const errors = h("div", { role: "alert" });
  const signIn = async () => {
    const { role } = await post("/api/session", {
      token: decodeURIComponent(input.value.trim().replace(/^.*[?&]token=/, "")),
    });
    if (needsAdmin && role !== "admin") throw new Error("That is the API token, which grants reviews only.");
    again();
  };
  return empty(
    "lock",
    needsAdmin ? "This page needs the admin token" : "This server needs a token",
    h("p", "Open the link that ", h("code", "mjc webui"), " printed in your terminal, or paste it here."),
    form("row", submit, errors, signIn, input, submit),
    errors,
  );
}
