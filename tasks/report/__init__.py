"""The web report: a static site made from the published warehouse."""
