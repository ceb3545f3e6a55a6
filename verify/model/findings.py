"""What is known of one hypothesis. Trusted."""

from dataclasses import dataclass
from enum import StrEnum

from flint import fmpq


class Standing(StrEnum):
    HOLDS = "holds"
    FAILS = "certainly fails"
    UNCERTIFIED = "could not be certified"


@dataclass(frozen=True)
class Finding:
    """A constant with which a property is certified, or else the reason why there is none."""

    constant: fmpq | None
    reason: str = ""
    is_impossible: bool = False  # the property holds with no constant at all

    @property
    def standing(self) -> Standing:
        if self.constant is not None:
            return Standing.HOLDS
        return Standing.FAILS if self.is_impossible else Standing.UNCERTIFIED


def finding(constant: fmpq | None, otherwise: str) -> Finding:
    return Finding(constant, otherwise if constant is None else "")
