"""Ask a league's second source for what its first one lacks."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from config.addresses import shown
from config.errors import RamsError
from config.models import League, Reading, Settings
from rams_core.notices import counted
from tasks.ingest.fetch.sources import RawArchive
from tasks.steps.fetched import FeedFile, Fetched


def fill_from_scoreboard(
    settings: Settings,
    name: str,
    second: League,
    fetched: Fetched,
    wanted: Collection[int],
    absent: Collection[int],
    reading: Reading,
) -> None:
    """Gives each of the `fetched` files what a scoreboard has of the results that it owes.

    The current season goes on even if its file has not come, or is `absent` from its source.
    """
    league, archive = settings.leagues[name], RawArchive(settings.data_dir)

    def filled(file: FeedFile, season: int) -> FeedFile:
        about = {"file": file.sha256, "second": shown(second.url_for(season))}
        last = archive.recall(_note(name, season))
        is_same = about.items() <= last.items() and not reading.refresh
        if is_same and league.today() < date.fromisoformat(last["next_due"]):
            return replace(file, second_sha256=last["sha256"])

        # Only now is pandas needed.
        from tasks.ingest.fetch.scoreboard import Scoreboard
        from tasks.ingest.fetch.second_source import search
        from tasks.ingest.parsing import parse_file

        try:
            first = file.sha256 and parse_file(
                archive.read(file.sha256), file.source, league, season
            )
        except RamsError:
            return file  # loading will say why
        board, lacking, next_due = Scoreboard(settings, second, season, reading), 0, date.min
        try:
            if first and len(first.games):
                lacking, next_due = search(board, first, league, name)
            elif season <= second.current_season():
                board.gather(name)
                parse_file(board.as_file(), "its answers", second, season)
        except RamsError as error:  # its layout has changed, and what it gave must not be kept
            board.errors.append(error)
            board.forget()
        sha256 = archive.keep(board.as_file()) if board.games() else None
        archive.remember(_note(name, season), about | {"sha256": sha256, "next_due": str(next_due)})
        fetched.notices += [f"its second source failed. {error}" for error in board.errors[:1]]
        if lacking:
            fetched.notices.append(
                f"season {season} has {counted(lacking, 'game')} with no result yet "
                "in either source."
            )
        return replace(file, second_sha256=sha256, is_whole=not board.errors)

    files = {file.season or 0: file for file in fetched.files}
    for season in set(wanted) - set(files):
        url, is_current = league.url_for(season), season == second.current_season()
        last = archive.last_answer(url) if is_current else None
        was_alone = archive.recall(_note(name, season)).get("file", "") is None
        if last or (season in absent and (is_current or was_alone)):
            files[season] = FeedFile(shown(url), last, season)
    done = (filled(files[season], season) for season in sorted(files))
    fetched.files = [file for file in done if file.hashes]


def _note(name: str, season: int) -> str:
    return f"second source of {name} {season}"
