"""The web site: pages from templates, and the data that their scripts load."""
