"""What the package raises, and what a tool may raise."""


class CountersignError(Exception):
    """Countersign cannot do what was asked. The message says why."""


class StoreError(CountersignError):
    """The journal cannot be read or written. No call is made that could not be recorded."""


class ComponentError(CountersignError):
    """The component was stopped, as at its limit of time or memory. The next use starts it again from the journal."""


class NotRun(Exception):
    """A tool raises this when it is sure that nothing happened. The call then uses up no grant."""


class OutcomeUnknown(Exception):
    """A tool raises this when it cannot tell whether it had its effect. The person is asked before a repeat."""
