"""The one error that users are shown, and what is logged of the others."""

import logging
import traceback


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says where, what was found and what is accepted."""


def log_safely(error: BaseException) -> None:
    """An error's message may quote a patient's findings, so the log gets only its kind and its place."""
    logging.getLogger("riskboard").error(
        "%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    )
