"""The one error that the core raises on purpose."""


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the cure."""
