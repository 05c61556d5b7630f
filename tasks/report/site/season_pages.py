"""Writing one season's pages."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from rams_core.competition.format import PLAYOFFS
from rams_core.grouping import grouped
from rams_core.methods.catalogue import RANKS
from tasks.analysis.answers import Rows
from tasks.analysis.competition.asked_odds import ask_seasons
from tasks.analysis.competition.bracket import AUTOMATIC, PlayoffPicture
from tasks.analysis.competition.chances import Odds
from tasks.analysis.question import Question
from tasks.analysis.ratings.side_by_side import SideBySide, side_by_side
from tasks.analysis.source import ArchiveSource
from tasks.report.site import bracket, games, odds_grids, picks, rankings, tables
from tasks.report.site.cover import Cover
from tasks.report.site.days import keep_days
from tasks.report.site.folder import Folder
from tasks.report.site.history import History
from tasks.report.site.phrases import day, division
from tasks.report.site.render import at_depth, rendered, write_page, write_rows
from tasks.report.site.season import SeasonSite, name_of, unless_refused
from tasks.report.site.team import team_pages
from tasks.report.views.bracket import title_games_grid
from tasks.report.views.side_by_side import side_by_side_grids
from tasks.report.views.table import who_goes_through
from warehouse.queries import Row
from warehouse.rankings import Ranking
from warehouse.rows import SeasonMark

log = logging.getLogger("rams")

GLANCE = 5
# Past this, the tables are too long to come before the ranking.
MOST_TEAMS_BEFORE_RANKING = 40
OF_ODDS = ("as_of", "team_id", "team", "outcome", "probability", "is_settled")


def write_season(
    folder: Folder,
    source: ArchiveSource,
    cover: Cover,
    mark: SeasonMark,
    marks: Sequence[SeasonMark],
    home: SeasonMark,
    history: Callable[[], History],
) -> Row:
    """Write a season's pages. Returns its card for the front page, if it is the home season."""
    log.info("%s: reporting %s", cover.name, mark["season"])
    number, at = mark["season"], marks.index(mark)
    season = SeasonSite(
        source,
        cover,
        number,
        name_of(cover, mark),
        number >= home["season"],
        mark["overdue_through"],
    )
    pages = _Pages(folder, season, marks[at - 1] if at else None, next(iter(marks[at + 1 :]), None))
    overview = pages.overview(mark is home)
    pages.write("index", **overview)
    for page, shown in {
        "ranking": season.days and pages.ranking(season.days[-1]),
        "odds": season.odds and pages.odds(season.odds[-1]),
        "bracket": season.playoffs and pages.bracket(season.playoffs),
        "compare": pages.rankings and pages.compare(pages.rankings),
        "games": pages.games(),
    }.items():
        if shown:
            pages.write(page, **shown)
        elif marks[1:]:  # for the arrows of the other seasons
            pages.write(page, "absent", what="rankings to compare" if page == "compare" else page)
    pages.write_teams(history() if season.is_current else None)
    if mark is not home:
        return {}
    shared = pages.shared("index")
    write_page(folder, f"/{cover.path}/index.html", "index", **shared, **overview, tab="index")
    if season.days:
        write_rows(folder, f"/{cover.path}/latest.csv", season.newest.short_rows)
    return {
        "tabs": pages.tabs,
        "html": rendered(
            "card",
            **shared,
            **overview,
            glance=tables.glance(season, GLANCE) or overview["best"],
            teams=folder.keep_data(
                [
                    (team["team"], cover.title, team["href"][1:], team["search"])
                    for team in season.teams.values()
                ]
            ),
        ),
        "fit": rendered("fit", chart=rankings.fit_chart(season)),
    }


class _Pages:
    def __init__(self, folder: Folder, season: SeasonSite, *around: SeasonMark | None) -> None:
        self.folder, self.season, self.around, cover = folder, season, around, season.cover
        self.picture = [*tables.picture(season, season.playoffs)] if season.playoffs else []
        odds = season.odds_today if season.may_go_on else None
        self.seasons = odds and ask_seasons(season.source, odds, len(season.schedule.games))
        self.champions = [
            season.link(key, before=season.class_of(key))
            for key in season.champions
            if key in season.teams
        ]
        asked = Question(season=season.number, by=season.rank)
        self.rankings = unless_refused(side_by_side, season.source, asked) if season.days else None
        self.odds_days = [*map(self._odds_day, season.odds)]
        self.index, self.days = (
            keep_days(folder, season, self.odds_days) if season.days else ("", [])
        )
        tabs = {
            "index": "Table" if season.placed else "Overview",
            "ranking": season.days and "Ranking",
            "odds": season.odds and "Odds",
            "bracket": season.playoffs and "Bracket",
            "games": cover.word("Games"),
        }
        self.tabs = {
            key: (title, cover.season_page(season.number, key))
            for key, title in tabs.items()
            if title
        }

    def shared(self, page: str, team_id: str | None = None) -> Row:
        """Returns what every page needs. Its arrows lead to the same page, or the same team."""
        season, cover = self.season, self.season.cover

        def address(number: int) -> str:
            then = team_id and season.roster.id_in(number, team_id)
            return cover.team_page(number, then) if then else cover.season_page(number, page)

        before, after = (
            mark and (name_of(cover, mark), address(mark["season"])) for mark in self.around
        )
        return {
            "cover": cover,
            "season": season,
            "tabs": self.tabs,
            "before": before,
            "after": after,
        }

    def write(self, page: str, template: str = "", **values: Any) -> None:
        path = self.season.cover.season_page(self.season.number, page)
        write_page(self.folder, path, template or page, **self.shared(page), **values, tab=page)

    def download(self, name: str, rows: Rows, columns: Sequence[str] = ()) -> str:
        path = self.season.cover.season_page(self.season.number, name, "csv")
        return write_rows(self.folder, path, rows, columns)

    def overview(self, is_home: bool) -> Row:
        season, table = self.season, self.season.standings
        grids = tables.grids(season, table) if table else []
        best = rankings.grids(season, 2 * GLANCE if grids else 5 * GLANCE) if season.days else []
        first = season.newest.ranked[0][0]["team_id"] if len(best) == 1 else None
        last_day, title = season.schedule.last_day, RANKS[season.rank].title
        return {
            "through": f"Through {day(last_day)}." if last_day else "Before the first game.",
            "leader": f"First by {title}: {season.link(first).text}." if first else "",
            "grids": grids,
            "champions": self.champions,
            "picture": self.picture
            if len(grids) > len(self.picture) and not season.is_over
            else [],
            "download": table and table.teams and self.download("table", table.rows),
            "best": best,
            "ranking_title": title,
            "favourites": odds_grids.favourites(season, GLANCE),
            "cards": games.weightiest(season)[:3] or games.coming_up(season, 3),
            "is_long": len(season.placed) > MOST_TEAMS_BEFORE_RANKING and not season.is_a_cup,
            "who_goes_through": who_goes_through(table) if table else "",
            **self._knockout(),
            "is_home": is_home,
        }

    def _knockout(self) -> Row:
        """Returns what a cup opens with once its groups are over: its bracket, and its final."""
        season, playoffs = self.season, self.season.playoffs if self.season.is_a_cup else None
        if not playoffs or (season.placed and not any(tie.meeting for tie in playoffs.ties)):
            return {"pools": [], "finals": []}
        results = grouped(
            (frozenset([game["home_team_id"], game["away_team_id"]]), game)
            for game in season.schedule.results
            if game["stage"] == PLAYOFFS
        )
        finals = [
            games.card(season, game)
            for tie in filter(None, map(playoffs.run_of, playoffs.winners))
            for game in results.get(frozenset(tie.known_teams), [])[-2:]
        ]
        return {"pools": list(bracket.pools(season, playoffs)), "finals": finals}

    def ranking(self, ranking: Ranking) -> Row:
        season, rank, lower = self.season, self.season.rank, self.season.newest.lower_divisions
        listed = {team["team_id"] for teams in (*ranking.lists, *lower.values()) for team in teams}
        return {
            "grids": rankings.grids(season),
            "index": self.index,
            "days": self.days,
            "by": rank,
            "ranks": {name: RANKS[name].title for name in season.newest.ranks or [rank]},
            "summary": rankings.summary(season, ranking),
            "question": rankings.question(rank),
            "notes": rankings.notes(season, ranking, rank),
            "lower": {
                division(name): [season.teams[team["team_id"]] for team in teams]
                for name, teams in lower.items()
            },
            "others": sorted(
                (team for key, team in season.teams.items() if key not in listed),
                key=lambda team: team["team"],
            ),
            "compare": self.rankings and season.cover.season_page(season.number, "compare"),
            "download": self.download("ranking", season.newest.ordering.sort(ranking.teams)),
        }

    def compare(self, answer: SideBySide) -> Row:
        return {
            "grids": side_by_side_grids(answer, self.season.team_column()),
            "download": self.download("compare", answer.rows),
        }

    def _odds_day(self, odds: Odds) -> Row:
        name = day(odds.as_of) if odds.is_begun else "Before the season"
        html = rendered(
            "odds_day",
            grids=odds_grids.grids(self.season, odds),
            field=odds_grids.fields_grid(self.season, odds),
            about=odds.made.about,
            label=name,
        )
        file = self.folder.keep_data(at_depth(html, 2))
        return {"date": odds.as_of, "name": name, "file": file, "html": Markup(html)}

    def odds(self, newest: Odds) -> Row:
        data = picks.shipped(self.season, self.seasons[1]) if self.seasons else None
        return {
            "days": self.odds_days,
            "champions": self.champions,
            "about": newest.made.about,
            "picks": data and self.folder.keep_data(data),
            "download": self.download("odds", newest.rows, OF_ODDS),
        }

    def bracket(self, playoffs: PlayoffPicture) -> Row:
        return {
            "pools": list(bracket.pools(self.season, playoffs)),
            "caption": bracket.caption(self.season, playoffs),
            "picture": {grid.title: grid for grid in self.picture},
            "bubble": {
                title: [*map(self.season.link, teams)]
                for title, teams in playoffs.bubble.items()
                if title != AUTOMATIC
            },
            "title_games": playoffs.title_games
            and title_games_grid(playoffs, self.season.link, partial(day, with_year=False)),
            "has_fields": bool(self.season.odds and self.season.odds[-1].fields),
            "has_chances": bool(playoffs.chances),
            "notices": [
                words for words in playoffs.notices if words not in playoffs.standings.notices
            ],
            "download": self.download("bracket", playoffs.rows),
        }

    def games(self) -> Row:
        return {
            "sections": games.sections(self.season),
            "every": games.every_game(self.season),
            "download": self.download("games", self.season.schedule.rows),
        }

    def write_teams(self, history: History | None) -> None:
        for page in team_pages(self.season, self.seasons[0] if self.seasons else None):
            write_page(
                self.folder,
                page["team"]["href"],
                "team",
                **self.shared("index", page["team"]["team_id"]),
                **page,
                tab=None,
                index=self.index,
                seasons=history and history.of_team(page["team"]["team_id"]),
            )
