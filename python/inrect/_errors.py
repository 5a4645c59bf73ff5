import warnings


class InrectError(Exception):
    """The base of inrect's own errors. An argument of the wrong type raises a plain TypeError."""


class InputError(InrectError, ValueError):
    """A region, an image, a board or a list of tiles is malformed."""


class OptionError(InrectError, ValueError):
    """An option is meaningless, contradicts another, or does not apply to this kind of region."""


class UndecidedWarning(UserWarning):
    """A search reached its cap on work. Its bound is true, but further off than the tolerance."""


class DistortionWarning(UserWarning):
    """A geographic region is too large for one local projection to measure well."""


class InputWarning(UserWarning):
    """An input may not be what it was taken for, as when its CRS is unknown or no obstacle is near it."""


def warn_of(worded: list[tuple[str, str]], stacklevel: int) -> None:
    """Issues the native searches' warnings, each given as the name of its class and its message."""
    for name, message in worded:
        warnings.warn(message, globals()[name], stacklevel=stacklevel + 1)
