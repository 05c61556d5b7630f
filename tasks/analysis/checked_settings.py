"""The settings, with the checks that `config` cannot make since they are of `rams_core`."""

from pathlib import Path

from config.models import Settings
from config.settings import load_settings, validated
from rams_core.competition.rule_model import RuleModel, Zones
from rams_core.competition.stage_rules import Stages
from tasks.analysis.ratings.orderings import chosen_methods


class _Table(RuleModel):
    divisions: dict[str, Zones]


class _League(RuleModel):
    stages: Stages
    table: _Table


class _Leagues(RuleModel):
    leagues: dict[str, _League]


def checked_settings(named: Path | None = None, folder: Path = Path()) -> Settings:
    """Returns what `load_settings` does, once the methods, stages and zones make sense."""
    settings = load_settings(named, folder)
    own = {
        name: {
            "stages": league.stages or (),
            "table": {"divisions": (league.table or {}).get("divisions", {})},
        }
        for name, league in settings.leagues.items()
    }
    for league in settings.leagues.values():
        chosen_methods(league)  # which refuses an unknown one
    validated(_Leagues, {"leagues": own}, str(named or "rams.toml"))
    return settings
