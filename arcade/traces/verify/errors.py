"""The error that each of the verifier's checks raises."""


class VerificationError(Exception):
    """The message says what is wrong with the event being checked."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise VerificationError(message)
