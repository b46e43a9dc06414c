"""Computed numbers as a message shows them."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from flint import arb


def rounded(ball: arb, digits: int = 3) -> str:
    text = ball.mid().str(digits, radius=False)
    if large := re.search(r"e\+([1-6])$", text):  # Padded with zeros, it would look exact.
        text = ball.mid().str(max(digits, int(large[1]) + 1), radius=False)
    if re.search(r"e[-+][0-6]$", text):
        text = f"{Decimal(text):f}"
    return re.sub(r"(\.\d*[1-9])0*(?=e|$)|\.0*(?=e|$)", r"\1", text)


def told_apart(first: Any, second: Any, show: Callable[..., str] = rounded) -> tuple[str, str]:
    """Two numbers with enough digits to differ, if they do.

    >>> told_apart(arb(2).sqrt(), arb(1.41421))
    ('1.4142136', '1.41421')
    """
    pairs = [(show(first, digits), show(second, digits)) for digits in (4, 8, 12, 16, 40)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
