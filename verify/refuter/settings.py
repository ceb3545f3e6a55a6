"""What a user may choose about the trials. It imports no NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    trials: int = 4000
    max_dim: int = 3
    digits: int = 50

    def __post_init__(self) -> None:
        if self.trials < 0 or self.max_dim < 1 or self.digits < 1:
            raise ValueError("trials cannot be negative, and max_dim and digits must be at least 1")
