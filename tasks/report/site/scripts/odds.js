// The odds page on any day that has odds.

import { Missing, asked, carryOn, lastBy, onChoice, remember, traveller } from "./address.js";
import { all, load, one, view } from "./dom.js";
import { startPicks } from "./picks.js";
import { enliven, saveButton } from "./tables.js";

export function startOdds() {
  const [first, chooser] = [[...view.children], one("[name=date]")];
  const showPicks = one("#picks") && startPicks();
  const show = traveller(async () => {
    const day = lastBy([...chooser.options].reverse(), asked("date") ?? chooser.options[0].value, (option) => option.value);
    if (!day) throw new Missing(`This season has no odds of “${asked("date")}”.`, "See the newest.");
    const html = day.index > 0 && await load(day.dataset.file);
    return () => {
      chooser.value = day.value;
      if (html) view.innerHTML = html;  // from the template, which has escaped it
      view[html ? "append" : "replaceChildren"](...(html ? [saveButton(day.value)] : first));
      carryOn(all("#view tbody a"), "unranked" in day.dataset ? null : asked("date"));
      showPicks?.(!html);
      enliven();
    };
  });
  onChoice("date", (date) => { remember({ date, version: null }); show(); });
  show();
}
