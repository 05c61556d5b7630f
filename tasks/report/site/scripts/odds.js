// The odds page on any day that has odds.

import { Missing, asked, onChoice, remember, traveller } from "./address.js";
import { load, one, view } from "./dom.js";
import { enliven, saveButton } from "./tables.js";

export function startOdds() {
  const [first, chooser] = [[...view.children], one("[name=date]")];
  const show = traveller(async () => {
    const day = [...chooser.options].find((option) => option.value === (asked("date") ?? option.value));
    if (!day) throw new Missing(`This season has no odds of “${asked("date")}”.`, "See the newest.");
    const html = day.index > 0 && await load(day.dataset.file);
    return () => {
      chooser.value = day.value;
      if (html) view.innerHTML = html;  // from the template, which has escaped it
      view[html ? "append" : "replaceChildren"](...(html ? [saveButton()] : first));
      enliven();
    };
  });
  onChoice("date", (date) => { remember({ date }); show(); });
  show();
}
