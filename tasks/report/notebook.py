"""A chart across seasons, as a notebook shows it."""

from dataclasses import dataclass

from config.errors import RamsError
from tasks.analysis.archive.all_time import all_time
from tasks.analysis.archive.roster import Roster
from tasks.analysis.question import Question
from tasks.analysis.source import ArchiveSource
from tasks.report.charts import Chart
from tasks.report.history_charts import KINDS, league_charts, team_chart
from tasks.report.site.render import HERE, rendered
from warehouse.history import by_season, rated_with
from warehouse.queries import unknown_league


@dataclass(frozen=True)
class Plot:
    chart: Chart

    @property
    def html(self) -> str:
        """Returns it with its own style, so that it can also be saved as a page."""
        return rendered("plot", chart=self.chart, style=(HERE / "chart.css").read_text("utf-8"))

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"{self.chart.title}. {self.chart.words}"


def plot(source: ArchiveSource, team: str | None, kind: str | None) -> Plot:
    db, league = source.db, source.name
    if not rated_with(db, league) and not by_season(db, "season_summaries", league):
        raise unknown_league(db, league)
    if team in KINDS and not kind:
        team, kind = None, team
    if (kind or KINDS[0]) not in KINDS or (team and kind):
        raise RamsError(f"Name a team, or else one kind of {', '.join(KINDS)}.")
    roster = Roster(db, league)
    if team:
        seasons = all_time(source, Question(), team, False).rows
        chart = team_chart(seasons, roster.titles_of(seasons[0]["team_id"]))
    else:
        chart = league_charts(db, league, roster)[kind or KINDS[0]]
    if not chart:
        needed = "seasons of two conferences" if kind == "conferences" else "rated seasons"
        raise RamsError(f"That chart needs two {needed}, which {team or league} does not have.")
    return Plot(chart)
