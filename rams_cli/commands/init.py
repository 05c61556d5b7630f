from argparse import Namespace

from config.settings import write_starter


def main(arguments: Namespace) -> None:
    path = write_starter(arguments.config, arguments.leagues or ["nfl"])
    print(f"Wrote {path}. Edit it if you like, then `rams run`.")
