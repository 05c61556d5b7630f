"""The `rams` command: arguments in, tables out."""
