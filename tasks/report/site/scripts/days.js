// Finding the day, version and ranking that an address asks for.

import { Missing, asked, changed, lastBy } from "./address.js";
import { el, load } from "./dom.js";

export const isTravelling = () => ["by", "date", "version"].some(asked);

// Between two days that have a ranking, the earlier one's holds.
export async function askedDay(path) {
  const index = await load(path);
  const date = asked("date") ?? index.days.at(-1).date;
  const day = lastBy(index.days, date, (each) => each.date);
  if (!day) {
    const [first] = index.days;
    throw new Missing(`This season has no ranking of “${date}”.`, `See that of ${first.name}.`, changed({ date: first.date, version: null }));
  }
  const version = Number(asked("version") ?? day.files.length);
  if (!day.files[version - 1]) {
    throw new Missing(`The ranking of ${day.name} has no version “${asked("version")}”.`, "See its newest.", changed({ version: null }));
  }
  const data = await load(day.files[version - 1]);
  const by = asked("by") ?? data.by;
  if (by !== data.by && !(Object.hasOwn(index.rankings, by) && data.columns.includes(by))) {
    throw new Missing(`There is no ranking “${by}” on ${day.name}.`, "See the league's own.", changed({ by: null }));
  }
  const named = (row) => Object.fromEntries(data.columns.map((key, at) => [key, row[at]]));
  const lower = data.lower.map(([title, rows]) => [title, rows.map(([id, team, why]) => ({ id, team, why }))]);
  return { index, day, version, by, data, lower, lists: data.lists.map(([title, rows]) => [title, rows.map(named)]) };
}

export function versionNotice({ day, version }) {
  const isReplaced = version < day.files.length;
  const causes = day.causes[isReplaced ? version : version - 1];
  const words = `This is version ${version} of that day, made on ${day.made[version - 1]}. ` +
    (isReplaced ? `Version ${version + 1} replaced it. What changed:` : "What changed:");
  return causes.length > 0 && el("div", { class: "notice" }, el("p", {}, words), el("ul", {}, causes.map((cause) => el("li", {}, cause))));
}
