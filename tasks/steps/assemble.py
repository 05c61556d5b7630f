"""One season's games, from all the files that fetching has brought for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from config.errors import RamsError
from config.models import League
from rams_core.season_split import StoredSeason
from tasks.ingest.dates import calendar_weeks
from tasks.ingest.feeds.lines import with_lines
from tasks.ingest.fetch.sources import RawArchive
from tasks.ingest.parsing import ParsedFile, no_games, parse_file
from tasks.ingest.reconcile.second_source import merged
from tasks.ingest.reconcile.second_teams import as_first_names_them
from tasks.steps.fetched import FeedFile
from warehouse.games import with_whole_scores


def assembled(
    archive: RawArchive,
    league: League,
    file: FeedFile,
    stored: Sequence[StoredSeason],
    earlier_teams: Mapping[str, str],
) -> tuple[ParsedFile, list[str]]:
    """Returns the file's games with its postseason and its second source's, and any remarks."""
    parsed = no_games(league)
    if file.sha256:
        companion = archive.read(file.companion_sha256) if file.companion_sha256 else None
        parsed = parse_file(
            archive.read(file.sha256), file.source, league, file.season, companion, stored
        )
    if file.postseason_sha256:
        body = archive.read(file.postseason_sha256)
        late = parse_file(body, f"the postseason of {file.source}", league, file.season)
        after = late.games.set_axis(late.games.index + max(parsed.games.index, default=0))
        games = pd.concat([parsed.games, after.assign(is_postseason=True)])
        games["week"] = calendar_weeks(games).astype(int)
        parsed = replace(parsed, games=games, set_aside=parsed.set_aside + late.set_aside)
    if file.lines_sha256:
        try:
            parsed = replace(
                parsed, games=with_lines(parsed.games, archive.read(file.lines_sha256))
            )
        except RamsError as error:
            parsed.notices.append(str(error))
    if not (file.second_sha256 and (second := league.second)):
        return parsed, []

    try:
        other = parse_file(
            archive.read(file.second_sha256), "its second source", second, file.season
        )
    except RamsError as error:
        archive.forget(second.url_for(file.season))
        if league.is_day_by_day and not file.is_whole:  # nothing stands in after all
            raise
        return parsed, [str(error)]
    games = as_first_names_them(parsed.games, other.games, parsed.team_id, earlier_teams)
    games, remarks = merged(parsed.games, games, league, file.is_whole or not league.is_day_by_day)
    games = with_whole_scores(games).rename_axis(str(parsed.games.index.name))
    return replace(parsed, games=games), remarks
