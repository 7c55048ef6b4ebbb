"""The approver that asks in the person's browser."""

from pathlib import Path

from ._checks import checked


class BrowserApprover:
    """Shows the card in a browser, where the person can also edit the plan and follow the run.

    The page is served by the `countersign` program, which must be of the same release as this package.
    """

    @checked
    def __init__(self, program: str | Path = "countersign", *, by: str | None = None) -> None:
        """`by` is the person's name for the journal. The default is their login."""
        self.program, self.by = program, by
