// Shows the page that the address names. A page is `show(holder, visit)`; `visit.signal` aborts when it is left.

import { get } from "./parts/api.js";
import { fill, h, icon } from "./parts/dom.js";
import { go } from "./parts/places.js";
import { failure, toast, unlock, waiting } from "./parts/states.js";

const PAGES = [
  { path: "/", title: "Review", icon: "review", module: "review" },
  { path: "/deliberate", title: "Deliberate", icon: "talk", module: "deliberate" },
  { path: "/live", title: "Live", icon: "pulse", module: "live", admin: true },
  { path: "/history", title: "History", icon: "clock", module: "history", admin: true },
  { path: "/committee", title: "Committee", icon: "chart", module: "committee", admin: true },
  { path: "/settings", title: "Settings", icon: "sliders", module: "settings", admin: true },
];
const RESULT = { title: "Result", module: "result" };
const main = document.querySelector("main");
let leaving = null;

async function render() {
  const arrived = leaving === null;
  leaving?.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const page = PAGES.find(({ path }) => path === (location.pathname.replace(/\/$/, "") || "/")) ?? RESULT;
  document.title = `${page.title} · mjc`;
  fill(
    document.querySelector("nav"),
    PAGES.map((each) => link(each, each === page)),
  );
  const holder = h("div.page", waiting());
  fill(main, holder);
  if (!arrived) main.focus({ preventScroll: true });
  try {
    const [session, { show }] = await Promise.all([get("/api/session", signal), import(`./pages/${page.module}.js`)]);
    const admin = session.role === "admin";
    if (session.role === "stranger" || (page.admin && !admin)) fill(holder, unlock(page.admin));
    else await show(holder, { session, admin, signal });
  } catch (error) {
    if (!signal.aborted) fill(holder, [401, 403].includes(error.status) ? unlock(true) : failure(error, render));
  }
}

function link(page, current) {
  return h("a", { href: page.path, "aria-current": current && "page" }, icon(page.icon), h("span", page.title));
}

function offerTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () =>
    (document.documentElement.dataset.theme ?? (system.matches ? "dark" : "light")) === "dark" ? "light" : "dark";
  const label = () => {
    button.ariaLabel = button.title = `Switch to the ${other()} theme`;
    fill(button, icon(other() === "dark" ? "moon" : "sun"));
  };
  button.onclick = () => {
    localStorage.setItem("theme", (document.documentElement.dataset.theme = other()));
    label();
  };
  system.onchange = label;
  label();
}

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href]");
  if (anchor?.matches(".skip")) {
    event.preventDefault();
    main.focus();
  } else if (
    anchor?.matches("[href^='/']:not([href^='/api/'])") &&
    !(event.ctrlKey || event.metaKey || event.shiftKey)
  ) {
    event.preventDefault();
    go(anchor.getAttribute("href"));
  }
});
// A file that misses its box must not replace the console.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
addEventListener("popstate", render);
if (location.search === "?stale") {
  history.replaceState(null, "", "/");
  toast("That link is out of date. Use the one that mjc webui printed when it last started.", true);
}
offerTheme();
render();
