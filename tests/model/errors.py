"""The ways in which the model stops early."""


class BadProgram(Exception):
    """The source is not valid. The model notices only what gets in its way."""


class Unsupported(Exception):
    """The program is valid, but the model cannot know its result."""


class Fault(Exception):
    """An expression or statement went wrong while running; the statement fails."""
