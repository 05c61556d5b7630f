// The front page follows an address that names a league, season and team, after # or ?.

import { Missing, traveller } from "./address.js";
import { load, view } from "./dom.js";

async function addressOf({ league, season, team, page, conference, ...rest }) {
  const leagues = new Map(Object.entries(JSON.parse(view.dataset.leagues)));
  if (!leagues.has(league)) throw new Missing(`There is no league “${league}” here.`, "See every league.");
  const [path, file] = leagues.get(league);
  const { home, seasons, teams } = await load(file);
  const lacking = (words) => new Missing(`${league} has no ${words}.`, `See ${league}.`, `${path}/index.html`);
  if (season && !seasons.includes(Number(season))) throw lacking(`season “${season}”`);
  if (page === "method") return `${path}/method.html`;
  const query = String(new URLSearchParams({ ...rest, ...(conference && { group: conference }) }));
  if (!team) return `${path}/${Number(season ?? home)}/${query ? `ranking.html?${query}` : "index.html"}`;
  const [name, own] = Object.hasOwn(teams, team) ? teams[team] : [];
  if (!name || (season && !own.includes(Number(season)))) throw lacking(`team “${team}”${season ? ` in ${season}` : ""}`);
  return `${path}/${Number(season ?? own[0])}/${name}.html${query && `?${query}`}`;
}

export function startFront() {
  const follow = traveller(async () => {
    const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1) || location.search));
    const address = place.league && await addressOf(place);
    return () => address && location.replace(address);
  });
  addEventListener("hashchange", follow);
  follow();
}
