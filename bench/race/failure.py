"""The ways in which a race can go wrong."""


class RaceError(Exception):
    """Something that the user can put right. Its text is one line that names the cause."""


class UnsupportedError(RaceError):
    """A runner says that its engine lacks a feature of the scene."""
