"""Every guess about a season's shape, where its rules do not give that, each with its reason.

They are made once, and are stored in the season's `Setup`. Nothing that reads that guesses.
"""
