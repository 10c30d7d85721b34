"""How a check says that an event cannot have happened."""


class VerificationError(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise VerificationError(otherwise)
