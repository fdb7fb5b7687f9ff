// Figures and the document's terms, as people read them.

const NAMES = {
  need_human: "Needs a human",
  factcheck: "Fact check",
  verifier: "Code checks",
  select: "Choosing experts",
  clarify: "Overseer's question",
  abstain: "Abstained",
  deliver: "Final report",
  certain: "Proved by code",
  unchecked: "Not checked",
  unlocated: "Quote not found",
  unknown: "Could not be settled",
};
const WHOLE = new Intl.NumberFormat("en");
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const named = (term) => (Object.hasOwn(NAMES, term) ? NAMES[term] : capital(String(term).replaceAll("_", " ")));
export const door = (origin) =>
  ({ api: "the API", cli: "the command line", mcp: "MCP", web: "the console", library: "the library", hook: "a hook" })[
    origin
  ] ?? origin;
export const whole = (number) => WHOLE.format(Math.round(number) || 0);
export const count = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;

export function money(usd) {
  if (usd === null || usd === undefined) return "unpriced";
  if (usd === 0) return "$0";
  if (usd < 0) return `-${money(-usd)}`;
  if (usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd < 0.1 ? 4 : 2)}`;
}

export function duration(seconds) {
  if (seconds < 0) return `-${duration(-seconds)}`;
  if (seconds < 0.1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const rounded = Math.round(seconds);
  return rounded < 3600 ? `${Math.floor(rounded / 60)} min ${rounded % 60} s` : `${(seconds / 3600).toFixed(1)} h`;
}

export const moment = (date) => MOMENT.format(date);

export function ago(date) {
  const minutes = Math.floor((Date.now() - date) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : DAY.format(date);
}
