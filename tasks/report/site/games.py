"""Games as cards: those to come, those that matter most, results and upsets."""

import json
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from rams_core.competition.sides import Named, Outcomes, Places
from rams_core.competition.stage_rules import Slot
from rams_core.games import PLAYED, WITH_DRAWS, letter
from tasks.analysis.archive.schedule import has_score, is_upset, lead_of
from tasks.analysis.competition.stakes import given_each_result
from tasks.analysis.teams import sides_of, winner_and_loser
from tasks.report.site import phrases
from tasks.report.site.odds_grids import goal
from tasks.report.site.season import SeasonSite
from tasks.report.views.blocks import Cell, Grid, Head, Line, paragraph
from tasks.report.views.odds import is_at_home
from tasks.report.words import chance, own_word
from warehouse.rows import Game, Stake

MOST_GAMES, MOST_UPSETS = 120, 6
MOST_LISTED = 600  # a longer season is only a download
LEAST_SWING, LEAST_TIE_SHARE = 0.02, 0.02
OVERDUE = "Postponed or overdue"
ENDINGS = {"overtime": "OT", "shootout": "SO"}
UPSET = "By the newest ratings, and not by the forecast, {0.team} beats {1.team} {2} of the time."
CHESS_POINTS = {1: "1", 0: "\u00bd", -1: "0"}
OFF = {"postponed": "Postponed", "canceled": "Cancelled", "scheduled": "No result yet"}


class CardSide(NamedTuple):
    team: Cell
    figure: str = ""  # its score, or its chance
    is_ahead: bool = False
    share: float | None = None  # of the bar under a coming game
    seed: int | None = None


class Card(NamedTuple):
    day: date | None
    sides: list[CardSide]
    tags: Sequence[str | None]  # of which the empty ones are not drawn
    notes: list[str]
    tie: float | None = None


def ending(sport: str | None, game: Game, team_id: str | None = None) -> str:
    """Returns how a game ended. A shoot-out is told from a team's side, or else the winner's."""
    if game["status"] == "forfeit":
        return "forfeit"
    if not game["shootout_winner"]:
        return own_word(sport, ENDINGS.get(game["decided_in"] or "", ""))
    winner, _ = sorted(sides_of(game), key=lambda side: side.site != game["shootout_winner"])
    score, how = game["shootout_score"], own_word(sport, "in a shoot-out")
    if team_id not in (None, winner.team_id):
        return paragraph("lost", score and "-".join(score.split("-")[::-1]), how)
    return paragraph(None if team_id else winner.team, "won", score, how)


def figures(sport: str | None, game: Game, first_id: str) -> list[str]:
    """Returns the two sides' scores, or else what stands for them."""
    if has_score(game):
        return [str(side.score) for side in sides_of(game, first_id)]
    leads = [lead_of(game, side.team_id) for side in sides_of(game, first_id)]
    if sport == "chess":
        return [CHESS_POINTS[(lead > 0) - (lead < 0)] for lead in leads]
    return [letter(sport, lead) for lead in leads]


def status_of(season: SeasonSite, game: Game) -> str:
    """Returns why a game that is not still ahead has no result, if it has none."""
    return "" if season.schedule.is_ahead(game) else OFF.get(game["status"], "")


def card(season: SeasonSite, game: Game, notes: Sequence[str] = ()) -> Card:
    sport, forecast = season.cover.sport, season.schedule.forecasts.get(game["game_id"])
    first, second = phrases.in_order(sport, *sides_of(game))
    links = [
        season.link(first.team_id, first.team),
        season.link(second.team_id, second.team, phrases.between(sport, game)),
    ]
    is_referred_to = game["match_number"] and season.schedule.between_places
    tags = [
        game["start_time"],
        f"Match {game['match_number']}" if is_referred_to else "",
        season.round_of(game),
        "Neutral site" if game["is_neutral"] and season.has_sites else "",
    ]
    sides, in_sets = [CardSide(link) for link in links], sport == "volleyball"
    if game["status"] in PLAYED:
        sides = [
            CardSide(link, text, side.team_id == game["winner_team_id"])
            for link, text, side in zip(
                links, figures(sport, game, first.team_id), (first, second), strict=True
            )
        ]
        tags += [
            "In sets" if in_sets else "",
            "" if game["shootout_winner"] else ending(sport, game),
            "Upset" if is_upset(game) else "",
        ]
        notes = [ending(sport, game), *notes] if game["shootout_winner"] else notes
    elif forecast:
        shares = phrases.in_order(sport, forecast["p_home_win"], forecast["p_away_win"])
        sides = [
            CardSide(link, chance(share), share > min(shares), share)
            for link, share in zip(links, shares, strict=True)
        ]
        home, away = forecast["expected_home_score"], forecast["expected_away_score"]
        if home is not None and away is not None:
            digits = 0 if own_word(sport, "points") == "points" and home + away >= 10 else 1
            scores = "-".join(
                f"{score:.{digits}f}" for score in phrases.in_order(sport, home, away)
            )
            tags.append(f"Expected {scores} in sets" if in_sets else f"Expected {scores}")
    tie = forecast["p_tie"] if forecast and forecast["p_tie"] >= LEAST_TIE_SHARE else None
    return Card(game["game_date"], sides, [*tags, status_of(season, game)], list(notes), tie)


def slot_card(season: SeasonSite, slot: Slot) -> Card:
    def cell(side: Named | Outcomes | Places) -> Cell:
        if isinstance(side, Named):
            return season.link(side.name, slot.names.get(side.name, ""))
        team = season.playoffs.team_of_side.get(side) if season.playoffs else None
        return season.link(team) if team else Cell(phrases.place_in_the_draw(side))

    tags = slot.start_time, slot.number and f"Match {slot.number}", slot.round
    return Card(slot.day, [CardSide(cell(side)) for side in filter(None, slot.sides)], tags, [])


def sections(season: SeasonSite) -> dict[str, list[Card]]:
    schedule = season.schedule
    later = schedule.between_places if season.may_go_on else []
    return {
        "What matters most": weightiest(season)[:6],
        "Coming up": coming_up(season, MOST_GAMES),
        "Later in the draw": [slot_card(season, slot) for slot in later[:MOST_GAMES]],
        OVERDUE: [card(season, game) for game in schedule.waiting[-MOST_GAMES:]],
        "Latest results": [card(season, game) for game in schedule.last_week[:MOST_GAMES]],
        "The season's upsets, in hindsight": [
            card(season, game, [UPSET.format(*winner_and_loser(game), chance(game["p_winner"]))])
            for game in schedule.upsets[:MOST_UPSETS]
        ],
    }


def coming_up(season: SeasonSite, most: int) -> list[Card]:
    return [card(season, game) for game in season.schedule.next_week[:most] if season.is_current]


def weightiest(season: SeasonSite) -> list[Card]:
    if not (season.odds and season.is_current):
        return []
    odds, games = season.odds[-1], {game["game_id"]: game for game in season.schedule.owed}

    def note(stake: Stake) -> str:
        win, draw, loss = given_each_result(stake, is_at_home(stake))
        level = (
            f"{chance(draw)} with a draw, "
            if draw is not None and season.cover.sport in WITH_DRAWS
            else ""
        )
        given = f"{chance(win or 0)} with a win, {level}{chance(loss or 0)} with a loss"
        return f"{stake['team']}. {goal(odds, stake['outcome'])}: {given}."

    return [
        card(season, games[stakes[0]["game_id"]], notes)
        for stakes in json.loads(odds.made.about["stakes"])
        if stakes[0]["game_id"] in games
        and (notes := [note(stake) for stake in stakes if (stake["swing"] or 0) >= LEAST_SWING])
    ]


def every_game(season: SeasonSite) -> Grid | None:
    if len(season.schedule.games) > MOST_LISTED:
        return None
    lines, sport = [], season.cover.sport
    for game in season.schedule.games:
        first, second = card(season, game).sides
        score = (
            f"{first.figure}-{second.figure}" if game["status"] in PLAYED else second.team.before
        )
        result = Cell(score, after=status_of(season, game) or ending(sport, game))
        day = Cell(phrases.day(game["game_date"], bool(season.window_days)))
        lines.append(Line([day, first.team, result, second.team]))
    titles = phrases.in_order(sport, "Home", "Away") if season.has_sites else ("Team", "Team")
    left, right = (Head(season.cover.word(title), "name") for title in titles)
    heads = [Head("Date", "text soft"), left, Head(season.cover.word("Score"), "text"), right]
    return Grid("Every game", heads, lines)
