"""Checks of what was made, by a run, by a command on a file, and by `rams verify`.

Each works its figure out again from the games or the format, and not by the code that it checks.
"""
