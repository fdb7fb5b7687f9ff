"""A hard cap on money and tokens. A call first reserves its worst case, so the cap holds with calls in flight."""

from __future__ import annotations

import math
import threading
from typing import NamedTuple

from mjc.providers.deadline import Deadline
from mjc.providers.seat import Seat
from mjc.text import estimate_tokens


class Amount(NamedTuple):
    usd: float = 0.0
    tokens: int = 0

    def plus(self, other: Amount, sign: int = 1) -> Amount:
        return Amount(self.usd + sign * other.usd, self.tokens + sign * other.tokens)


def worst_case(seat: Seat, prompt: str, max_tokens: int) -> Amount:
    prompt_tokens = estimate_tokens(prompt) * 3 // 2  # room for tokenizers that spend more than the estimate
    return Amount(seat.price.of(prompt_tokens, max_tokens) if seat.price else 0.0, prompt_tokens + max_tokens)


class Budget:
    """May be shared by many reviews."""

    def __init__(self, max_usd: float | None = None, max_tokens: int | None = None) -> None:
        self.max_usd = max_usd
        self.max_tokens = max_tokens
        self.spent = Amount()
        self._reserved = Amount()
        self._settled = threading.Condition()

    def reserve(self, amount: Amount, deadline: Deadline) -> bool:
        with self._settled:
            while self._fits(self.spent.plus(amount)) and not deadline.over:
                if self._fits(self.spent.plus(self._reserved).plus(amount)):
                    self._reserved = self._reserved.plus(amount)
                    return True
                self._settled.wait(0.05)  # calls in flight mostly cost less than they reserved
            return False

    def settle(self, reserved: Amount, used: Amount) -> None:
        with self._settled:
            self._reserved = self._reserved.plus(reserved, -1)
            self.spent = self.spent.plus(used)
            self._settled.notify_all()

    def _fits(self, amount: Amount) -> bool:
        usd, tokens = (math.inf if cap is None else cap for cap in (self.max_usd, self.max_tokens))
        return amount.usd <= usd + 1e-12 and amount.tokens <= tokens
