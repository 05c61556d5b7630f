"""The one engine for knockouts, whether their entrants are seeds, places in tables or teams.

`seeded` and `written` make a `Knockout`. `placing` puts the real games in it, `play` plays the
rest out, and `position` proves what is already sure.
"""
