async function call(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("The server does not answer. Is mjc webui still running?");
  });
  const data = await response.json();
  if (!response.ok) throw Object.assign(new Error(data.error), { status: response.status });
  return data;
}

export const get = (path, signal) => call(path, { signal });

export const post = (path, body = {}, signal = undefined) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });

/**
 * Hear a stream's events once each, in order, until it is done or `signal` aborts.
 * `state` hears "open", "reconnecting", "refused" and "done".
 * A hidden tab lets go of its stream, since a browser allows a host only six connections.
 */
export function follow(path, signal, hear, state) {
  let source = null;
  let seen = 0;
  let over = false;
  const connect = () => {
    source?.close();
    if (document.hidden || over) return;
    source = new EventSource(`${path}?after=${seen}`);
    source.onopen = () => state("open");
    source.onerror = () => state(source.readyState === EventSource.CLOSED ? "refused" : "reconnecting");
    source.onmessage = (message) => {
      seen = message.lastEventId;
      hear(JSON.parse(message.data));
    };
    source.addEventListener("done", () => {
      over = true;
      source.close();
      state("done");
    });
  };
  if (signal.aborted) return;
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", () => source?.close());
  connect();
}

export function every(milliseconds, signal, tick) {
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : tick()), milliseconds);
}

export function settled(milliseconds, signal, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || action(), milliseconds);
  };
}
