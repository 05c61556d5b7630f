from argparse import Namespace

from config.settings import write_starter


def main(arguments: Namespace) -> None:
    path = write_starter(arguments.config, arguments.leagues)
    step = "Edit it if you like" if arguments.leagues else "Add your leagues to it"
    print(f"Wrote {path}. {step}, then `rams run`.")
