// A team's page, as of a past day or version, or by another ranking.

import { Missing, asked, carryOn, lastBy, onChoice, remember, traveller } from "./address.js";
import { askedDay, isTravelling, versionNotice } from "./days.js";
import { all, el, load, one, view } from "./dom.js";
import { enliven } from "./tables.js";

// The team's row of the last odds by a day, as the odds page has it.
async function oddsOn(index, date) {
  const [, name, file] = lastBy(index.odds, date, ([own]) => own) ?? [];
  const page = new DOMParser().parseFromString(file ? await load(file) : "", "text/html");
  const line = all("tr", page).find((each) => each.dataset.id === view.dataset.team);
  const cells = line ? all("td.odds", line).filter((cell) => cell.textContent) : [];
  const title = (cell) => line.closest("table").rows[0].cells[cell.cellIndex].textContent;
  const own = cells.map((cell) => el("div", { class: cell.className.replace(/odds|wide/g, "") }, el("dt", {}, title(cell)), el("dd", {}, cell.textContent)));
  return own.length ? [el("h2", {}, `Odds: ${name}`), el("dl", { class: "chances" }, own)] : [];
}

function likelihood(lead, gap) {
  const win = 1 / (1 + 10 ** -gap);
  const share = lead > 0 ? win : lead < 0 ? 1 - win : Math.sqrt(win * (1 - win));
  return Number.isNaN(share) ? "" : share < 0.005 ? "<1%" : share > 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

function drawPast({ day, version, data }, teams, odds) {
  const team = teams.get(view.dataset.team) ?? {};
  one("#why").textContent = team.why ?? `It had no rank on ${day.name}.`;
  one("#odds").replaceChildren(...odds);
  one("#odds").hidden = !odds.length;
  for (const node of all("[data-now]")) node.hidden = true;
  for (const node of all("[data-of]")) {
    node.textContent = team[node.dataset.of];
    node.closest("div").hidden = team[node.dataset.of] == null;
  }
  for (const section of all("[data-facts]")) section.hidden = !one("dl > :not([hidden])", section);
  for (const line of all("[data-date]")) {
    const { date, other, lead } = line.dataset;
    line.hidden = date > day.date;
    line.classList.toggle("old", date <= data.since);
    if (lead) one("[data-lor]", line).textContent = likelihood(Number(lead), data.odds[view.dataset.team] - data.odds[other]);
  }
  if (version < day.files.length) {
    one("[data-results]")?.replaceChildren(el("h2", {}, "Results"), el("p", { class: "soft" }, "They have been corrected since this version, so only the newest version lists them."));
  }
  for (const button of all("[data-save]")) button.dataset.save = day.date;
}

export function startTeam() {
  const [chooser, newest] = [one("[name=date]"), view.cloneNode(true)];
  const show = traveller(async () => {
    if (!view.dataset.days) throw new Missing("This season has no ranking yet.", "See the team as it stands.");
    const found = await askedDay(view.dataset.days);
    const { index, day, version, by, data, lists, lower } = found;
    const teams = new Map([...lists, ...lower].flatMap(([, own]) => own).map((team) => [team.id, team]));
    const [team, isPast] = [teams.get(view.dataset.team), day !== index.days.at(-1) || version < day.files.length];
    const odds = isPast && await oddsOn(index, day.date);
    const rank = team?.[by] && by !== data.by && `It was number ${team[by]} by ${index.rankings[by].title}. `;
    const back = isPast && [`This is the page as of ${day.name}. `, el("a", { href: location.pathname }, "See it as it stands.")];
    return () => {
      chooser.value = day.date;
      view.replaceChildren(...newest.cloneNode(true).childNodes);
      one("#past").append(rank || back ? el("p", { class: "notice" }, rank || null, back) : "", (asked("version") && versionNotice(found)) || "");
      if (isPast) drawPast(found, teams, odds);
      for (const cell of all("[data-date] [data-rank]")) cell.textContent = teams.get(cell.parentElement.dataset.other)?.[by] ?? "";
      carryOn(all("[data-date] a"));
      enliven();
    };
  });
  const listDays = ({ days }) => chooser.replaceChildren(...days.map(({ date, name }) => el("option", { value: date }, name)).reverse());
  const listed = chooser ? load(view.dataset.days).then(listDays, () => {}) : Promise.resolve();
  onChoice("date", (date) => { remember({ date, version: null }); show(); });
  if (isTravelling()) listed.then(show);
}
