"""What people call the columns of a table of results, without spaces, accents or capitals.

Where a file has several of a kind, the earlier word is the one that counts.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

# In English, German, Spanish, French, Italian, Portuguese and Dutch.
SIDE_HEADERS = (
    {
        "home": "home host hosts homeneutral white heim gastgeber domicile dom recevant locaux "
        "casa locali mandante visitado thuis weiss blancas blancs wit local",
        "away": "away visitor visitors visiting visitorneutral road guest guests black gast "
        "auswarts auswaerts gaste visitante visita fuera exterieur ext visiteur visiteurs "
        "visiteuse ospite ospiti trasferta fuori fuoricasa fora uit bezoekers schwarz negras "
        "noirs zwart",
    },
    {
        "winner": "winner winning winnertie w sieger gewinner ganador vainqueur gagnant vincitore "
        "vincente vencedor winnaar",
        "loser": "loser losing losertie l verlierer perdedor perdant perdente verliezer",
    },
    {"team1": "1 a one first 1st", "team2": "2 b two second 2nd"},
    {
        "team": "team school club player mannschaft equipo equipe squadra equipa ploeg",
        "opponent": "opponent opposition opp vs versus gegner rival adversaire avversario "
        "adversario tegenstander",
    },
)
SIDES_BY_KIND = {next(iter(pair)): pair for pair in SIDE_HEADERS}  # a kind is its first side
HOME_WORDS, AWAY_WORDS = (
    set(words.split()) - {"white", "black", "local"} for words in SIDE_HEADERS[0].values()
)
CHESS_HEADERS = ("white", "whiteplayer", "weiss", "blancas", "blancs", "wit")
TEAM_WORDS = (
    *("team", "", "teamname", "name", "side", "club", "player", "mannschaft", "verein", "equipo"),
    *("equipe", "squadra", "equipa", "time", "ploeg", "pair"),
)
NUMBERED_WORDS = (
    *("team", "player", "mannschaft", "equipo", "equipe", "squadra", "equipa", "time", "ploeg"),
)
# Beside goals or sets, points are those of the table or of the rallies.
POINT_WORDS = ("points", "pts", "punkte", "puntos", "punti", "pontos", "punten")
SCORE_WORDS = (
    *("score", "total", "goals", "gls", "runs", "sets", "legs", "tore", "satze", "goles", "buts"),
    *("gol", "reti", "gols", "golos", "placar", "doelpunten", *POINT_WORDS),
)
JOINING_WORDS = ("of", "di", "de", "da", "do", "del", "a", "al", "in", "en")
WHOLE_GAME_WORDS = ("fulltime", "ft", "final", "scored")  # beside a score, or in its place
# Words that give a role only if the column's values fit it.
MORE_WORDS = {
    "postseason": "knockout finals",
    "exhibition": "friendly scrimmage",
    "round": "rd rnd",
}
# After a role's word, any other makes a header one of something else, as in Neutral Umpire.
TRAILING_WORDS = """game games match fixture tie series site venue ground field court location
stadium flag ind indicator bool yn y n yes no id num number nr name label type code desc description
round stage week played"""
# Columns that only one publisher's files of a sport have.
SPORT_HEADERS = {
    "hometeam awayteam fthg ftag": "soccer",  # football-data's
    "home away hg ag res": "soccer",
    "winnertie losertie": "football",  # Sports-Reference's
    "rk wk day winner loser pts": "football",
    "visitorneutral homeneutral pts": "basketball",
    "visitor home g att log": "hockey",
}
OWN_SCORES = {
    "home": "fthg hg",
    "away": "ftag ag",
    "team": "pointsfor goalsfor runsfor scorefor setswon pf gf rs tm for scored score points pts "
    "goals runs r",
    "opponent": "pointsagainst goalsagainst runsagainst scoreagainst pointsallowed runsallowed "
    "setslost pa ga ra against allowed conceded",
}
# A score column with no side in its name stands twice, or holds both scores.
SHARED_SCORES = (*SCORE_WORDS, "g", "r")
BOTH_SCORES = (
    *("score", "gamescore", "matchscore"),
    *("finalscore", "fulltime", "fulltimescore", "finalresult", "ft", "sets", "setscores"),
    *("scores", "result", "final", "ergebnis", "endstand", "endergebnis", "resultado", "marcador"),
    *("resultat", "risultato", "punteggio", "placar", "uitslag", "eindstand", "satze"),
)
BONUS_WORDS = r"(try|tries|losing|batting|bowling|win)?(bonus(points?|pts)?|bps?$|^bps?)"
SET_HEADER = r"(set|satz|game)[1-7]|[1-7](st|nd|rd|th)?(set|satz)"
OTHER_HEADERS = {
    "date": "date gamedate matchdate gameday datetime dateplayed startdate fixturedate datum "
    "spieldatum fecha data",
    "new_date": "newdate rearrangeddate rearranged rearrangedto rearrangedfor rescheduleddate "
    "rescheduled rescheduledto rescheduledfor reviseddate movedto postponedto makeupdate "
    "actualdate dateplayed playedon",
    "time": "time startet starttime gametime kickoff ko uhrzeit hora heure ora orario tijd",
    "site": "site location loc wloc ha homeaway han homeoraway",
    "venue": "venue ground",
    "neutral": "neutral isneutral neutralsite",
    "stage": "stage phase",
    "postseason": "postseason ispostseason playoff playoffs",
    "season": "season saison temporada stagione epoca seizoen",
    "exhibition": "exhibition preseason",
    "week": "week wk matchday gameweek spieltag jornada journee giornata speeldag",
    "round": "round roundnumber runde rodada speelronde ronde",
    "game_id": "gameid matchid",
    "match_number": "matchnumber matchno matchnum gamenumber gameno num number no match game id",
    "group_name": "group pool gruppe grupo groupe girone poule",
    "game_division": "division div tier class league",
    "conference_game": "conferencegame isconferencegame confgame",
    "status": "status",
    "played": "played",
    "stated_winner": "winner winningteam wonby gamewinner matchwinner sieger ganador vainqueur "
    "vincitore vencedor winnaar",
    "result": "result outcome ftr res matchresult fulltimeresult wl",
    "draw": "draw tie isdraw drawn tied",
    "overtime": "overtime ot otso decidedin extratime aet extrainnings",
    "shootout": "shootout shootoutwinner penaltywinner penswinner",
    "forfeit": "forfeit walkover",
    "notes": "notes note comments comment remarks bemerkung bemerkungen hinweis anmerkung notas "
    "nota observaciones remarque remarques commentaire observacoes opmerking opmerkingen "
    "estado statut stato situacao",
    # Decimal odds, closing ones first.
    "home_odds": "psch avgch avgh bbavh b365h whh homeodds",
    "draw_odds": "pscd avgcd avgd bbavd b365d whd drawodds",
    "away_odds": "psca avgca avga bbava b365a wha awayodds",
    "over_odds": "avgcover25 avgover25 bbavover25 b365over25 over25 over25odds",
    "under_odds": "avgcunder25 avgunder25 bbavunder25 b365under25 under25 under25odds",
    "spread_line": "spreadline",
    "total_line": "totalline",
    "home_shots": "hst homeshotsontarget homeshots",
    "away_shots": "ast awayshotsontarget awayshots",
    "home_starter": "homestarter homeqb homequarterback homepitcher homestartingpitcher",
    "away_starter": "awaystarter awayqb awayquarterback awaypitcher awaystartingpitcher",
}
PER_SIDE = {
    "division": ("division", "class", "classification"),
    "conference": ("conference", "conf"),
    "group_name": ("group", "groupname", "pool", "district", "region"),
}
# What the other languages say of a game, without accents.
FOREIGN_WORDS = {
    "postponed": "verlegt|verschoben|abgesagt|ausgefallen|aplazad[oa]|suspendid[oa]|reportee?|remis"
    "|rinviat[oa]|sospes[oa]|adiad[oa]|suspens[oa]|afgelast|uitgesteld",
    "abandoned": "abgebrochen|abbruch|arretee?|interrott[oa]|gestaakt",
    "canceled": "annulliert|cancelad[oa]|anulad[oa]|annulee?|annullat[oa]|geannuleerd",
    "forfeit": "kampflos|nicht angetreten|forfait|incomparecencia|a tavolino|reglementair",
    "final": "beendet|gespielt|finalizad[oa]|jugado|terminee?|finita|terminata|encerrado|gespeeld",
}
TOTAL_WORDS = (
    r"((grand|season|overall) )?(totals?|sum|average|avg|mean|gesamt|summe|totale?s|totale|totaux"
    r"|totais|totaal)( \w+)?:?"
)


# What a side's columns may hold, by the words that say so.
NOUNS = {"team": TEAM_WORDS, "score": SCORE_WORDS, **PER_SIDE}
LONGEST_HEADER = 50


class Meaning(NamedTuple):
    """What a header gives of a side. Of several that give the same, the least counts."""

    is_wordy: bool  # Home Team Points says less surely than Home Goals what it holds
    order: tuple[int, ...]
    what: str  # one of NOUNS


@lru_cache(100_000)
def meaning(name: str, side: str) -> Meaning | None:
    """Returns what a header gives of a side, if it is that side's word among nouns, in any order.

    Such are Home Team Goals, scoreOne and Punti in casa.
    """
    if name in (scores := OWN_SCORES.get(side, "").split()):
        is_last = side in SIDE_HEADERS[3]  # its words are as vague as For and Points
        place = len(SCORE_WORDS) if is_last else SCORE_WORDS.index(POINT_WORDS[0])
        return Meaning(False, (place, -1, scores.index(name)), "score")
    words = next(pair[side] for pair in SIDE_HEADERS if side in pair).split()
    if not (1 < len(name) <= LONGEST_HEADER and any(word in name for word in words)):
        return None
    for what, nouns in NOUNS.items():
        if not (match := _pattern(tuple(words), what).fullmatch(name)):
            continue
        rest, at = match["before"] + match["after"], words.index(match["side"])
        if side in SIDE_HEADERS[2]:
            if not rest:  # One or A says nothing alone
                return None
            if match["before"] in NUMBERED_WORDS:
                rest, at = match["after"], at + len(words) * NUMBERED_WORDS.index(match["before"])
            elif what == "score" and rest in nouns:
                return Meaning(False, (len(nouns), nouns.index(rest), at), what)
            else:
                return Meaning(True, (len(nouns), at, len(name)), what)
        used = (n for n, noun in enumerate(nouns) if noun == rest or (noun and noun in rest))
        place = nouns.index(rest) if rest in nouns else next(used, len(nouns))
        return Meaning(rest not in nouns, (place, at, len(name)), what)
    return None


@cache
def _pattern(side_words: tuple[str, ...], what: str) -> re.Pattern[str]:
    nouns = {*TEAM_WORDS, *NOUNS[what], *WHOLE_GAME_WORDS * (what == "score")} - {""}
    some = f"(?:{'|'.join(sorted(nouns))})*"
    return re.compile(
        rf"(?:numberof)?(?P<before>{some})(?:(?<=.)(?:{'|'.join(JOINING_WORDS)}))??"
        rf"(?P<side>{'|'.join(side_words)})(?P<after>{some})"
    )


def sport_of(names: set[str]) -> str | None:
    """Returns the sport that a header implies, if it is one publisher's."""
    return next(
        (sport for header, sport in SPORT_HEADERS.items() if names >= {*header.split()}), None
    )
