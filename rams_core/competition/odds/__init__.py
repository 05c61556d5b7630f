"""The rest of a season, played out many times, and what is proved of it already."""
