// The address holds the view, so that any view can be shared.

import { all, el, one, view } from "./dom.js";

export const asked = (key) => new URLSearchParams(location.search).get(key) || null;

function withQuery(path, query) {
  const text = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return path.split("?")[0] + (text && `?${text}`);
}

export function changed(change) {
  return withQuery(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...change });
}

export const remember = (change) => history.replaceState(null, "", changed(change));

// A view that a reader has chosen names its day, so that a copy of its address shows the same later.
export const choose = (change) => remember({ date: asked("date") ?? one("[name=date]")?.value, ...change });

// Links to the season's ranking, odds and teams keep the day, version and ranking that are shown.
export function carryOn(links, date = asked("date")) {
  const query = { by: asked("by"), date, version: asked("version") };
  for (const link of [...links, ...all("[data-carries]")]) link.setAttribute("href", withQuery(link.getAttribute("href"), query));
}

// The last of some days that is not after the one asked for.
export function lastBy(days, date, dateOf) {
  return /^\d{4}-\d\d-\d\d$/.test(date) ? days.findLast((day) => dateOf(day) <= date) : undefined;
}

// What an address asks for that the site lacks.
export class Missing extends Error {
  constructor(words, wayBack, href = location.pathname) {
    super(words);
    this.link = el("a", { href }, wayBack);
  }
}

// `prepare` loads a view, and returns what draws it. Of several at once, the last asked for is drawn.
export function traveller(prepare) {
  let turns = 0;
  return async () => {
    const turn = ++turns;
    const draw = await prepare().catch((error) => error);
    if (turn !== turns) return;
    const isMissing = draw instanceof Missing;
    const words = isMissing ? [draw.message, " ", draw.link]
      : draw instanceof Error && "That view could not be loaded, so what is below has not changed. Reload the page.";
    one("#trouble").replaceChildren(words ? el("p", { class: "notice" }, words) : "");
    view.hidden = isMissing;
    if (!words) draw();
  };
}

export function onChoice(name, act) {
  one(`[name=${name}]`)?.addEventListener("input", (event) => act(event.target.value));
}
