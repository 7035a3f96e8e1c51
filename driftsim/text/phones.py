"""The ways in which a person writes a phone number that a tool takes with its country code."""

import re


def spellings(value: str) -> list[str]:
    if not re.fullmatch(r"\+\d{8,15}", value):
        return []
    from phonenumbers import NumberParseException, PhoneNumberFormat, format_number, parse

    try:
        number = parse(value)
    except NumberParseException:
        return []
    usual = [format_number(number, kind) for kind in (PhoneNumberFormat.NATIONAL, PhoneNumberFormat.INTERNATIONAL)]
    return [*usual, *(joiner.join(re.findall(r"\+?\d+", one)) for one in usual for joiner in ("", " ", "-", "."))]
