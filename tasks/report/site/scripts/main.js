// Every page is whole without this. It adds sorting, search and travel.

import { one } from "./dom.js";
import { startOdds } from "./odds.js";
import { startRanking } from "./ranking.js";
import { startSearch } from "./search.js";
import { startTables } from "./tables.js";
import { startTeam } from "./team.js";

startTables();
if (one("[data-rankings]")) startRanking();
if (one("[data-odds]")) startOdds();
if (one("[data-team]")) startTeam();
if (one("#found")) startSearch();
if (one("#moved")) location.replace(one("#moved").href + location.search);
