// The front page's search, among the teams of every league's newest season.

import { all, el, load, one } from "./dom.js";
import { matcher } from "./tables.js";

const MOST_FOUND = 20;

export function startSearch() {
  const [input, list] = [one("[name=team]"), one("#found")];
  input.oninput = async () => {
    const leagues = await Promise.all(all("[data-teams]").map((card) => load(card.dataset.teams).catch(() => [])));
    const isFound = matcher(input.value);
    const teams = input.value.trim() ? leagues.flat().filter(([, , , search]) => isFound(search)) : [];
    const lines = teams.slice(0, MOST_FOUND).map(([name, league, href]) => el("li", {}, el("a", { href }, name), " ", el("small", {}, league)));
    const rest = teams.length > MOST_FOUND ? `And ${teams.length - MOST_FOUND} more.` : input.value.trim() && !teams.length && "No team matches.";
    list.replaceChildren(...lines, ...(rest ? [el("li", { class: "soft" }, rest)] : []));
  };
  input.onkeydown = ({ key }) => {
    if (key === "Enter") one("#found a")?.click();
  };
}
