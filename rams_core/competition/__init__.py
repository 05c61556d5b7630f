"""A season as a list of stages: its table, bracket and odds. `season.SeasonState` is the way in.

Arrays have a row per real or simulated season.
"""

TABLE_VERSION = 4  # raise it when a change moves a place, and stored tables are made again
ODDS_VERSION = 2  # likewise, for a change that moves the odds
