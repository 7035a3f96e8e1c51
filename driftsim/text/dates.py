"""Dates in the spellings that leave no doubt about which number is the month."""

import re

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

_MONTH = "(?:" + "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + r"|Sept)\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? ?\d{4}\b)?"
PATTERN = rf"\d{{4}}-\d\d-\d\d|{_MONTH} (?:the )?{_DAY}{_YEAR}|{_DAY} (?:of )?{_MONTH}{_YEAR}"
_DATE = re.compile(PATTERN, re.IGNORECASE)


def parse(text: str) -> tuple[int | None, int, int] | None:
    """Year (if given), month and day, when the whole text is a date."""
    if not _DATE.fullmatch(text.strip()):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 3:
        return (numbers[0], numbers[1], numbers[2]) if 1 <= numbers[1] <= 12 else None
    month = next(at for at, name in enumerate(MONTHS, 1) if name[:3].lower() in text.lower())
    return (numbers[1] if len(numbers) > 1 else None), month, numbers[0]


def spellings(text: str) -> list[str]:
    """The ways to write the same date. Empty when the text is not one."""
    if (parts := parse(text)) is None:
        return []
    year, month, day = parts
    suffix = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    written = [f"{year}-{month:02}-{day:02}"] if year else []
    if year and day > 12:
        written += [f"{day}/{month:02}/{year}", f"{month:02}/{day}/{year}", f"{month}/{day}/{year}"]
    for name in (MONTHS[month - 1], MONTHS[month - 1][:3]):
        for number in (str(day), f"{day}{suffix}"):
            for form in (f"{name} {number}", f"{number} {name}", f"{number} of {name}"):
                written.append(f"{form} {year}" if year else form)
    return written
