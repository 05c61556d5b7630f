// The ranking page on any day. It draws what rankings.py draws of the newest.

import { Missing, asked, carryOn, changed, choose, onChoice, traveller } from "./address.js";
import { askedDay, isTravelling, versionNotice } from "./days.js";
import { all, el, one, view } from "./dom.js";
import { enliven, saveButton } from "./tables.js";

function moveCell({ places }) {
  const words = places ? `${places > 0 ? "▲" : "▼"}${Math.abs(places)}` : "";
  return el("td", { class: `small ${places > 0 ? "up" : "down"}`, "data-sort": places ?? 0 }, words);
}

function rankingList([title, teams], { index, by, data, lists }) {
  const everyone = lists.flatMap(([, own]) => own);
  const { then, shows } = index.rankings[by];
  const ranks = teams.map((team) => team[by]).filter(Boolean).sort((a, b) => a - b);
  const within = new Map(ranks.map((rank, at) => [rank, at + 1]).reverse());
  const isClass = lists.length > 1 && ranks.some((rank) => within.get(rank) !== rank);
  const about = (team) => index.teams[team.id] ?? [null, team.team.toLowerCase(), "", ""];
  const plain = (key, words, style, value, means) => [key, words, style, (team) => el("td", { class: style }, value(team)), means];
  const columns = [
    plain("rank", "Rank", "rank", (team) => (isClass ? within.get(team[by]) : team[by])),
    everyone.some((team) => team.forecast_rank) && plain("forecast", "Forecast", "small", (team) => team.forecast_rank, "Its rank by the forecast, with earlier seasons"),
    everyone.some((team) => team[`${by}_change`]) && ["move", "Move", "small", (team) => moveCell({ places: team[`${by}_change`] }), "Places gained since the day that is named above"],
    ["team", index.team, "team", (team) => el("th", { scope: "row", class: "team" }, about(team)[0] ? el("a", { href: about(team)[0] }, team.team) : team.team)],
    index.group && plain("group", index.group, "text wide soft", (team) => about(team)[2]),
    ["record", data.record, "record", (team) => el("td", { class: "record", "data-sort": team.share }, team.record)],
    isClass && plain("overall", "Overall", "", (team) => team[by]),
    ...shows.filter((key) => everyone.some((team) => team[key] != null))
      .map((key, at) => plain(key, index.ratings[key][0], index.ratings[key][2][Math.min(at, 3)], (team) => team[key], index.ratings[key][1])),
  ].filter(Boolean);
  const next = (a, b) => (then === "team_id" ? (a.id < b.id ? -1 : 1) : a[then] - b[then] || 0);
  const ordered = [...teams].sort((a, b) => (a[by] ?? 1e9) - (b[by] ?? 1e9) || next(a, b));
  const heads = columns.map(([key, words, style, , means]) => el("th", { scope: "col", class: style, "data-key": key, title: means }, words));
  const line = (team) => el("tr", { "data-search": about(team)[1], "data-parts": about(team)[3], "data-id": team.id }, columns.map((column) => column[3](team)));
  return el("section", { class: teams.length > 80 ? "list long" : "list", style: `--rows:${everyone.length + 4 * lists.length}` }, title !== "" && el("h2", {}, title),
    el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": title || "Ranking" },
      el("table", { style: `--columns:${columns.length}` }, el("thead", {}, el("tr", {}, heads)), el("tbody", {}, ordered.map(line)))));
}

function lowerList([title, teams], index) {
  const line = ({ id, team }, at) => el("li", { value: at + 1, "data-search": index.teams[id]?.[1] ?? team.toLowerCase() }, el("a", { href: index.teams[id]?.[0] }, team));
  return el("section", { class: "others list" }, el("h2", {}, `${title}, ranked apart`), el("ol", {}, teams.map(line)));
}

function meanings(section) {
  const terms = section ? all("th[title]", section).map((head) => [el("dt", {}, head.textContent), el("dd", {}, head.title)]) : [];
  return el("details", { class: "meanings" }, el("summary", {}, "What the columns mean"), el("dl", {}, terms));
}

function setChoosers({ day, version, by }) {
  one("[name=by]").value = by;
  one("[name=date]").value = day.date;
  const versions = one("[name=version]");
  versions.replaceChildren(...day.files.map((_, at) => el("option", { value: at + 1 }, `${at + 1}, of ${day.made[at]}`)));
  versions.value = version;
  versions.parentElement.hidden = day.files.length < 2;
}

export function startRanking() {
  const first = [...view.children];
  const show = traveller(async () => {
    const group = asked("group");
    if (group && one("[name=group]")?.value !== group) throw new Missing(`There is no group “${group}”.`, "See every team.", changed({ group: null }));
    const found = await askedDay(view.dataset.rankings);
    const { index, by, data, lists } = found;
    return () => {
      const sections = isTravelling() ? lists.map((list) => rankingList(list, found)) : [];
      setChoosers(found);
      view.replaceChildren(...(isTravelling() ? [
        el("p", { class: "soft" }, `${data.summary} ${index.rankings[by].title}: ${index.rankings[by].question}`),
        ...(data.notes[by] ?? []).map((words) => el("p", { class: "notice" }, words)),
        versionNotice(found) || "",
        ...sections,
        meanings(sections[0]),
        saveButton(found.day.date),
      ] : first));
      one("#lower").replaceChildren(...found.lower.map((list) => lowerList(list, index)));
      carryOn(all("#view tbody a, .others a"));
      enliven();
    };
  });
  const go = (change) => { choose(change); show(); };
  onChoice("by", (by) => go({ by, sort: null }));
  onChoice("date", (date) => go({ date, version: null }));
  onChoice("version", (version) => go({ date: one("[name=date]").value, version }));
  onChoice("group", () => view.hidden && show());
  show();
}
