// A team's page, as of a past day or version, or by another ranking.

import { Missing, asked, carryOn, traveller } from "./address.js";
import { askedDay, isTravelling, versionNotice } from "./days.js";
import { all, el, one, view } from "./dom.js";

export function startTeam() {
  if (!isTravelling()) return;
  traveller(async () => {
    if (!view.dataset.days) throw new Missing("This season has no ranking yet.", "See the team as it stands.");
    const found = await askedDay(view.dataset.days);
    const { index, day, version, by, data, lists } = found;
    const team = lists.flatMap(([, teams]) => teams).find((each) => each.id === view.dataset.team);
    const isPast = day !== index.days.at(-1) || version < day.files.length;
    const words = team?.[by]
      ? `On ${day.name} it was number ${team[by]} by ${index.rankings[by].title}, at ${team.record} (${data.record}).`
      : `It had no rank on ${day.name}.`;
    return () => {
      const back = isPast && [" Its games are shown as now known. ", el("a", { href: location.pathname }, "See it as it stands.")];
      one("#why").before(el("p", { class: "notice" }, words, back), (asked("version") && versionNotice(found)) || "");
      if (isPast) {
        for (const node of all("#why, [data-now]")) node.hidden = true;
        for (const row of all("[data-date]")) row.hidden = row.dataset.date > day.date;
      }
      carryOn(all("[data-date] a"));
    };
  })();
}
