"""The package's exceptions. A value of the wrong type raises TypeError instead."""


class Error(ValueError):
    """A call was refused, and changed nothing. The message names the field and the cause."""

    __module__ = "skerry"


class StaleHandleError(Error):
    """A handle names a body or a joint that is gone, or that never was."""

    __module__ = "skerry"
