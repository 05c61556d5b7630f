// A league's table on one day.

async function leaguePage({ league, data, season, place, go }) {
  const day = season.days.findLast((one) => !place.date || one.as_of <= place.date) ?? season.days[0];
  const version = day.versions[place.version - 1] ? Number(place.version) : day.versions.length;
  const snapshot = await load(day.versions[version - 1]);
  const teams = rowsOf(snapshot.teams);
  const rankings = Object.keys(RANKINGS).filter((key) => teams.some((team) => team[key]));
  const by = [place.by, league.ranking].find((key) => rankings.includes(key)) ?? ["rams_rank", "no_score_rank"].find((key) => rankings.includes(key)) ?? "rams_rank";
  const link = (id, name) =>
    teams.some((team) => team.team_id === id)
      ? el("a", { href: href({ league: league.name, season: season.season, team: id }) }, name) : name;

  // Sets that no games link are ranked apart, and the smallest not at all.
  const setOf = (team) => (!snapshot.is_apart ? 1 : team.rams_rank || team.no_score_rank ? team.component : 0);
  const sets = [...new Set(teams.map(setOf))];
  const lists = sets.map((set) => rankingTable(teams.filter((team) => setOf(team) === set), by, link));
  const title = (set) => (set ? `Set ${set}` : "Not ranked, since no games link them to the rest");
  const list = {
    node: sets.length === 1 ? lists[0].node : el("div", {}, sets.map((set, at) => section(title(set), lists[at].node))),
    filter: (filters) => lists.forEach((one) => one.filter(filters)),
  };
  const conferences = [...new Set(teams.map((team) => team.conference).filter(Boolean))].sort();
  const filters = { conference: conferences.includes(place.conference) ? place.conference : "", search: place.search ?? "" };
  const filter = (change) => {
    list.filter(Object.assign(filters, change));
    history.replaceState(null, "", href(Object.assign(place, filters)));
  };
  list.filter(filters);

  const latestFirst = (items) => [...items].reverse();
  const controls = el("div", { class: "controls" },
    chooser("Ranking", rankings.map((key) => [key, RANKINGS[key].title]), by, (key) => go({ by: key })),
    chooser("Season", latestFirst(data.seasons).map((one) => [one.season, one.season]), season.season,
      (value) => go({ season: value, date: null, version: null })),
    chooser("Date", latestFirst(season.days).map((one) => [one.as_of, `${dayName(one.as_of)} (week ${one.week})`]), day.as_of,
      (date) => go({ season: season.season, date, version: null })),
    day.versions.length > 1 && chooser("Version", day.versions.map((_, at) => [at + 1, at + 1]), version,
      (value) => go({ season: season.season, date: day.as_of, version: value })),
    conferences.length > 1 && chooser("Conference", [["", "All"], ...conferences.map((name) => [name, name])],
      filters.conference, (conference) => filter({ conference })),
    el("label", {}, "Find a team",
      el("input", { type: "search", name: "search", value: filters.search, oninput: (event) => filter({ search: event.target.value }) })));

  const isNewest = season === data.seasons.at(-1) && day === season.days.at(-1);
  const beside = [movers(teams, by, snapshot.previous_as_of, link), isNewest && comingGames(rowsOf(data.coming), link)].filter(Boolean);
  return [
    el("h1", {}, `${league.title}, ${season.season}`),
    soft(`After ${snapshot.games.toLocaleString("en-US")} games, through ${dayName(day.as_of, true)}. ${RANKINGS[by].means} By ${CREDITS[RANKINGS[by].method]}.`),
    controls,
    caveats(teams, by, snapshot, version, day).map((words) => el("p", { class: "notice" }, words)),
    el("div", { class: beside.length ? "split" : null }, list.node, beside.length > 0 && el("aside", {}, beside)),
  ];
}

function caveats(teams, by, snapshot, version, day) {
  return [
    version < day.versions.length &&
      `This is the table as it was made on ${dayName(snapshot.created_at.slice(0, 10), true)}. A later version has replaced it.`,
    ...(snapshot.caveats[by] ?? []),
    by === "rams_rank" && teams.some((team) => team.log10_winning_propensity >= 6) &&
      "With few upsets so far, some Winning Propensities are over a million. Go by their order, not their size.",
  ].filter(Boolean);
}

function rankingTable(teams, by, link) {
  const ranges = teams.map((team) => Math.max(...team.trend) - Math.min(...team.trend));
  const span = Math.max(0.1, ...ranges);
  const number = (key, at) => ({ key, title: RATINGS[key].title, style: at ? "wide" : null, cell: (team) => shown(key, team) });
  const has = (test) => teams.some(test);
  const columns = [
    { key: by, title: "Rank", style: "strong", cell: (team) => team[by], isRising: true },
    has((team) => team[`${by}_change`]) && { key: `${by}_change`, title: "Move", style: "small", cell: (team) => move(team[`${by}_change`]) },
    { key: "team", title: "Team", style: "text", cell: (team) => link(team.team_id, team.team), isRising: true },
    has((team) => team.conference) && { key: "conference", title: "Conference", style: "text wide small soft", cell: (team) => team.conference, isRising: true },
    has((team) => team.component !== teams[0].component) && { key: "component", title: "Set", cell: (team) => team.component, isRising: true },
    { title: "Record", cell: record, value: (team) => (team.wins + team.ties / 2) / (team.wins + team.losses + team.ties) },
    ...RANKINGS[by].shows.filter((key) => has((team) => team[key] != null)).map(number),
    has((team) => team.trend.length > 1) && {
      title: "Trend", style: "wide", cell: (team) => team.trend.length > 0 && trendLine(team.trend, span), value: (team) => team.trend.at(-1) - team.trend[0] || 0,
    },
  ].filter(Boolean);

  const first = RANKINGS[by].then ?? RANKINGS[by].of;
  const ordered = [...teams].sort((a, b) => (a[by] ?? 1e9) - (b[by] ?? 1e9) || (b[first] - a[first]) * (first in RANKINGS ? -1 : 1));
  const node = el("div", { class: "ranking" });
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  let [sorted, isRising, visible] = [columns[0], true, ordered];

  function draw() {
    const value = sorted.value ?? ((team) => team[sorted.key] ?? { conference: "", [by]: 1e9 }[sorted.key] ?? 0);
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
    const rows = [...visible].sort((a, b) => (isRising ? 1 : -1) * compare(value(a), value(b)));
    const head = (column) =>
      el("th", { class: column.style, scope: "col", "aria-sort": column === sorted && (isRising ? "ascending" : "descending") },
        el("button", { title: RATINGS[column.key]?.means, onclick: () => sortBy(column) }, column.title));
    node.replaceChildren(table(columns, rows, head), rows.length ? "" : soft("No team matches."));
  }
  function sortBy(column) {
    [sorted, isRising] = [column, column === sorted ? !isRising : Boolean(column.isRising)];
    draw();
    node.querySelector("[aria-sort] button").focus();
  }
  function filter({ conference, search }) {
    visible = ordered.filter((team) => (!conference || team.conference === conference) && plain(team.team).includes(plain(search)));
    draw();
  }
  return { node, filter };
}

function movers(teams, by, since, link) {
  const change = (team) => team[`${by}_change`];
  const moved = teams.filter(change).sort((a, b) => change(b) - change(a));
  const rows = [...moved.filter((team) => change(team) > 0).slice(0, 3), ...moved.filter((team) => change(team) < 0).slice(-3)];
  return rows.length > 0 && section(`Biggest moves since ${dayName(since)}`, table([
    { title: "Team", style: "text", cell: (team) => link(team.team_id, team.team) },
    { title: "Move", cell: (team) => move(change(team)) },
    { title: "Rank", cell: (team) => team[by] },
  ], rows));
}

function comingGames(games, link) {
  const hasDraws = games.some((game) => game.p_tie > 0.02);
  const lines = (...parts) => parts.map((part) => el("div", {}, part));
  return games.length > 0 && section("Coming games", table([
    { title: "Date", style: "soft", cell: (game) => dayName(game.game_date) },
    {
      title: "Teams", style: "text",
      cell: (game) => lines(link(game.away_team_id, game.away_team), [game.is_neutral ? "v " : "at ", link(game.home_team_id, game.home_team)]),
    },
    { title: "Win", cell: (game) => lines(percent(game.p_away_win), percent(game.p_home_win)) },
    hasDraws ? { title: "Draw", cell: (game) => percent(game.p_tie) } : {
      title: "By",
      cell: (game) => lines(...[-1, 1].map((side) => (side * game.expected_margin > 0 ? Math.abs(game.expected_margin).toFixed(1) : "\u00a0"))),
    },
  ], games));
}
