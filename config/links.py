"""Leagues that draw on others, by `combine` or by `forecast_from`."""

from collections.abc import Mapping

from config.errors import RamsError
from config.models import League

INHERITED = ("sport", "forecast_like")


def forecast_sources(known: Mapping[str, League], name: str) -> list[str]:
    """Returns the leagues whose games its forecasts read besides its own.

    Those of a combined league are read from its members, of which this may be one.
    """
    if not (source := known[name].forecast_from):
        return []
    members = known[source].combine if source in known else ()
    return [other for other in members or [source] if other not in (name, *known[name].combine)]


def linked(name: str, known: Mapping[str, League], where: str) -> League:
    """Returns the league with what it takes from those that it names."""
    league, rest = known[name], [other for other in known if other != name]
    for key, named, valid in (
        ("combine", league.combine, [other for other in rest if not known[other].combine]),
        ("forecast_from", filter(None, [league.forecast_from]), rest),
    ):
        if unknown := [other for other in named if other not in valid]:
            raise RamsError(
                f"{where}: leagues.{name}.{key}: '{unknown[0]}' is no league that it can draw on. "
                f"Choose from {', '.join(valid)}."
            )
    others = [known[other] for other in (*league.combine, *forecast_sources(known, name))]
    if len(sports := sorted({each.sport for each in (league, *others) if each.sport})) > 1:
        raise RamsError(f"{where}: leagues.{name} draws on several sports: {', '.join(sports)}.")
    first = [league, *filter(None, [known.get(league.forecast_from or "")]), *others]
    taken = {
        key: next(filter(None, (getattr(each, key) for each in first)), None) for key in INHERITED
    }
    league = league.model_copy(update=taken)
    league.credit([feed for member in league.combine for feed in known[member].sources])
    return league
