"""JSON whose numbers `datasets` loads exactly. Its decoder would read 0.7 as 0.7000000000000001."""

import json
from decimal import Decimal
from functools import lru_cache

from datasets import Json

_SHIFTS = sorted(range(-12, 19), key=abs)


@lru_cache(maxsize=4096)
def _spelled(number: float) -> str:
    """Each spelling is the same decimal to any other reader: 0.7, 0.70, 7e-1."""
    plain = Decimal(repr(number))
    shifted = ((f"{plain.scaleb(shift):f}", f"e{-shift}" if shift else "") for shift in _SHIFTS)
    spellings = (
        f"{digits}{'.' * ('.' not in digits)}{'0' * zeros}{power}" for digits, power in shifted for zeros in range(7)
    )
    valid = (one for one in spellings if ".e" not in one and not one.endswith(".") and len(one) < 24)
    return next((one for one in valid if Json().decode_example(one) == number), repr(number))


def exact_json(data: object) -> str:
    if isinstance(data, dict):
        return "{" + ", ".join(f"{exact_json(str(name))}: {exact_json(part)}" for name, part in data.items()) + "}"
    if isinstance(data, list | tuple):
        return f"[{', '.join(map(exact_json, data))}]"
    return _spelled(data) if isinstance(data, float) and abs(data) < 1e15 else json.dumps(data, ensure_ascii=False)
