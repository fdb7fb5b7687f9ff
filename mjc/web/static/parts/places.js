export function go(path) {
  if (path !== location.pathname + location.search) history.pushState(null, "", path);
  scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const again = () => dispatchEvent(new PopStateEvent("popstate"));
export const pageOf = (id) => `/reviews/${encodeURIComponent(id)}`;
export const apiOf = (id) => `/api${pageOf(id)}`;
