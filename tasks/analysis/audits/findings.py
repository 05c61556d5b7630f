"""What audits find, and the error for what fails one."""

from collections.abc import Iterable

from config.errors import RamsError

# By the name of each audit that applies: its first fault in words, or None if it passed.
Findings = dict[str, str | None]


class AuditError(RamsError):
    def __init__(self, message: str) -> None:
        super().__init__(f"{message} This is a fault in rams, so please report it.")


def first_faults(**audits: Iterable[str]) -> Findings:
    return {audit: next(iter(faults), None) for audit, faults in audits.items()}


def failures(findings: Findings, what: str) -> dict[str, str]:
    """Returns a sentence for each audit that `what` failed, by the audit's name."""
    return {
        audit: f"{what} failed the audit {audit}: {fault}."
        for audit, fault in findings.items()
        if fault
    }


def require(findings: Findings, what: str) -> None:
    for words in failures(findings, what).values():
        raise AuditError(f"{words} So nothing is shown.")
