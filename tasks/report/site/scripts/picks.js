// Picking results on the odds page.

import { asked, changed, choose, onChoice } from "./address.js";
import { given, seasonsWith, unpacked } from "./chances.js";
import { all, el, load, one, view } from "./dom.js";
import { filter, sortTables } from "./tables.js";

const RESULTS = { h: "WL", d: "DD", a: "LW" };  // of the home team, and of the visitor

// Returns what finds a team's cell in a column, with what it showed before any pick.
function cellFinder() {
  const found = new Map();
  for (const table of all("table", view)) {
    const heads = all("thead th", table);
    for (const line of table.tBodies[0].rows) heads.forEach((head, at) => found.set(`${head.dataset.key} ${line.dataset.id}`, [line.cells[at], head]));
  }
  return (key, team) => {
    const [cell, head] = found.get(`${key} ${team}`) ?? [];
    return cell ? [{ cell, title: head.textContent, was: [cell.textContent, cell.className, cell.dataset.sort ?? cell.textContent] }] : [];
  };
}

function drawnChance(share, { cell, isFeared, was }, shades, isApproximate) {
  const [percent, plain, isPlace] = [Math.round(100 * share), was[1].replace(/(good|bad)\d|soft/, ""), cell.matches(".place")];
  const figure = isApproximate ? `~${percent}` : percent === 0 ? "<1" : percent === 100 ? ">99" : `${percent}`;
  const text = isPlace ? (percent ? figure : "") : `${figure}%`;
  return [text, `${plain} ${percent ? (isFeared ? "bad" : "good") + shades[percent - 1] : "soft"}`, share];
}

// A team's record, or its points, after its picked results.
function drawnRecord({ title, was }, results, points) {
  if (title === "Pts") {
    const total = results.reduce((sum, result) => sum + points[result], Number(was[0]));
    return [String(total), was[1], total];
  }
  const figures = was[0].split("-");
  const counts = new Map(title.replace(/\bT\b/, "D").split("-").map((part, at) => [part, Number(figures[at])]));
  for (const result of results) counts.set(result, (counts.get(result) ?? 0) + 1);
  const games = [...counts.values()].reduce((sum, count) => sum + count);
  return [[...counts.values()].join("-"), was[1], (counts.get("W") + (counts.get("D") ?? 0) / 2) / (games || 1)];
}

function draw({ cell }, [text, style, sort]) {
  if (cell.textContent !== text) cell.textContent = text;
  if (cell.className !== style) cell.className = style;
  cell.dataset.sort = sort;
}

function basis({ left, isApproximate }, total) {
  if (isApproximate) return "Too few simulated seasons have all of these, so a figure marked ~ is approximate. With one round picked, it is usually good to 2 points. With several, or in a season's last rounds, it can be far out.";
  const error = Math.ceil(100 / Math.sqrt(left));
  return `They leave ${left.toLocaleString("en")} of ${total.toLocaleString("en")} simulated seasons. A chance near 50% is good to about ${error} point${error > 1 ? "s" : ""}.`;
}

function named({ ways }, way) {
  const [first, second] = [ways[0], ways.at(-1)].sort((a, b) => (b[0] === way) - (a[0] === way));
  return `${first[1]} ${way === "d" ? "level with" : "over"} ${second[1]}`;
}

function play(data, row) {
  const written = (asked("picks") ?? "").split(".").filter(Boolean).map((text) => [text.slice(0, -1), text.at(-1)]);
  const picks = new Map(written.filter(([key, way]) => data.games.some((game) => game.key === key && game.ways.some(([own]) => own === way))));
  const [cellOf, chooser] = [cellFinder(), one("[name=round]")];
  const chances = data.outcomes.flatMap(([team, name, isFeared], at) => cellOf(name, team).map((own) => ({ ...own, isFeared, at })));
  const outcomes = data.outcomes.map((_, at) => row(2 * data.games.length + at));
  const records = [...new Set(data.games.flatMap((game) => game.teams))].flatMap((team) => [...cellOf("record", team), ...cellOf("pts", team)].map((own) => ({ ...own, team })));
  let lost = written.length - picks.size;

  function update() {
    const picked = data.games.map((game, number) => ({ ...game, number, way: picks.get(game.key) })).filter(({ way }) => way);
    const odds = given(picked.map(({ way, number }) => seasonsWith(way, number, data, row)), outcomes, data);
    for (const own of chances) {
      // Also with no pick, so that the browser has compiled this before the first.
      const now = drawnChance(odds.chances[own.at], own, data.shades, odds.isApproximate);
      draw(own, picks.size ? now : own.was);
    }
    for (const own of records) {
      const results = picked.flatMap(({ teams, way }) => RESULTS[way][teams.indexOf(own.team)] ?? []);
      draw(own, results.length ? drawnRecord(own, results, data.points) : own.was);
    }
    for (const button of all("#games button")) button.setAttribute("aria-pressed", picks.get(button.name) === button.value);
    view.dataset.picks = picked.map((game) => named(game, game.way)).join("; ");
    view.classList.toggle("picked", picks.size > 0);
    const stale = lost ? ` ${lost} more ${lost > 1 ? "were of games that are" : "was of a game that is"} no longer open.` : "";
    one("#left").textContent = (picks.size ? basis(odds, data.seasons) : "Pick a winner, and every team's odds follow.") + stale;
    one("#picked span").textContent = `Supposing ${view.dataset.picks}.${odds.isApproximate ? " A figure marked ~ is approximate." : ""}`;
    one("#picked").hidden = !picks.size;
    sortTables();
  }

  function change(act) {
    act();
    lost = 0;
    choose({ picks: [...picks].map((pick) => pick.join("")).join(".") });
    update();
  }

  function showRound() {
    const start = data.rounds.slice(0, chooser.selectedIndex).reduce((sum, [, size]) => sum + size, 0);
    one("#games").replaceChildren(...data.games.slice(start, start + data.rounds[chooser.selectedIndex][1]).map(({ key, ways, parts }) =>
      el("div", { class: "pick", role: "group", "aria-label": `${ways[0][1]} against ${ways.at(-1)[1]}`, "data-parts": parts },
        ways.map(([way, name, chance]) => el("button", { type: "button", name: key, value: way }, el("span", {}, name), " ", el("small", {}, chance))))));
    filter();
    update();
  }

  chooser.replaceChildren(...data.rounds.map(([title]) => el("option", {}, title)));
  chooser.selectedIndex = data.first;
  onChoice("round", showRound);
  for (const button of all("[data-clear]")) button.onclick = () => change(() => picks.clear());
  one("#games").onclick = ({ target }) => {
    const { name, value } = target.closest("button") ?? {};
    if (name) change(() => (picks.get(name) === value ? picks.delete(name) : picks.set(name, value)));
  };
  showRound();
}

// Returns what to call when a day is drawn. Only the newest has seasons to pick in.
export function startPicks() {
  const panel = one("#picks");
  let loading;
  panel.ontoggle = () => {
    loading ??= panel.open ? load(panel.dataset.seasons).then(async (data) => {
      const row = await unpacked(data);
      if (panel.hidden) loading = null;
      else play(data, row);
    }).catch(() => {
      loading = null;
      one("#left").textContent = "The simulated seasons could not be loaded. Reload the page.";
    }) : null;
  };
  return (isNewest) => {
    const isPicked = isNewest && Boolean(view.dataset.picks);
    panel.hidden = !isNewest;
    panel.open = isNewest && asked("picks") !== null;
    view.classList.toggle("picked", isPicked);
    one("#picked").hidden = !isPicked;
    if (!isNewest && asked("picks")) {
      one("#trouble").append(el("p", { class: "notice" }, "These odds are without the picks, which apply only to the newest day. ", el("a", { href: changed({ date: null }) }, "See that day with them.")));
    }
  };
}
