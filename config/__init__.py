"""Typed settings, and the built-in leagues as TOML data."""
