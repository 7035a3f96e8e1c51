from decimal import Decimal

import pytest

from driftsim.text.equality import same
from driftsim.text.quantities import Moment, Number, parse, scan


@pytest.mark.parametrize(
    ("text", "locale", "value", "unit"),
    [
        ("-$5.00", "en", "-5", "USD"),
        ("$-5", "en", "-5", "USD"),
        ("−1,204.5 €", "en", "-1204.5", "EUR"),
        ("2500,5", "en", "2500.5", ""),
        ("1.234,56", "en", "1234.56", ""),
        ("1,234", "en", "1234", ""),
        ("1,234", "de", "1.234", ""),
        ("1.234", "de", "1234", ""),
        ("0,125", "en", "0.125", ""),
        ("1\u202f234,5", "fr", "1234.5", ""),
        ("2e-05", "en", "0.00002", ""),
        ("2 × 10⁻⁵", "en", "0.00002", ""),
        ("1.2 million dollars", "en", "1200000", "USD"),
        ("12.5 %", "en", "12.5", "%"),
        ("forty-two", "en", "42", ""),
    ],
)
def test_a_number_is_read_with_its_sign_marks_and_unit(text, locale, value, unit):
    assert parse(text, locale) == (Number(Decimal(value), unit),)


def test_months_are_read_in_the_locales_language_and_order():
    assert parse("3. März 2023", "de") == (Moment(2023, (3, 3)),)
    assert [parse("03/04/2024", locale)[0].day for locale in ("en", "en_GB")] == [(3, 4), (4, 3)]


@pytest.mark.parametrize("text", ["02134", "A-17", "1,2,3", "1.2.3", "31 February 2023", "25:00", "", "9" * 5000])
def test_a_code_or_an_impossible_date_is_no_quantity(text):
    assert parse(text) == ()


def test_a_scan_takes_a_date_whole_and_leaves_codes_alone():
    text = "Order A-17 of 3 May 2023 at 9:30 am came to $12, 10-15 kg, in b2.txt."
    assert [text[slice(*one.span)] for one in scan(text)] == ["3 May 2023 at 9:30 am", "$12", "10", "15"]


@pytest.mark.parametrize(
    ("given", "wanted", "equal"),
    [
        ("8:00 AM", "08:00", True),
        ("8 pm", "08:00 AM", False),
        ("noon", "12:00:00", True),
        ("2024-03-05T10:00:00+01:00", "2024-03-05T09:00:00Z", True),
        ("2024-03-05T10:00:00-05:00", "2024-03-05T10:00:00Z", False),
        ("2024-03-05 00:00:00", "5 March 2024", True),
        ("5 March", "2024-03-05", False),
        ("03/04/2024", "04/03/2024", False),
        ("25%", "0.25", True),
        ("$5", "€5", False),
        ("-$25.00", "25", False),
        ("0.30000000000000004", "0.3", True),
        ("12345678901", "12345678902", False),
        ("4.33", "4.333333", False),
        ("2134", "02134", False),
        ("x^2", "x**2", True),
        ("x*2", "x**2", False),
        ("café müller", "Cafe Muller", True),
    ],
)
def test_stored_values_are_compared_by_type_and_never_rounded(given, wanted, equal):
    assert same(given, wanted) is equal


@pytest.mark.parametrize(
    ("given", "wanted", "fine", "rough"),
    [
        ("4.33", "4.333333", True, True),
        ("4.3", "4.333333", True, True),
        ("4", "4.333333", False, False),
        ("4.35", "4.333333", False, False),
        ("0", "0.004", False, False),
        ("0.01", "0.012", False, False),
        ("1174.004", "1174", True, True),
        ("1174.5", "1174", False, False),
        ("2,500", "2500.5", False, True),
        ("1,200", "1,204", False, True),
        ("1.2 million", "1204000", True, True),
        ("12.51", "12.5", False, False),
        ("12.51", "12.52", False, False),
        ("5 March", "2024-03-05", True, True),
    ],
)
def test_a_report_may_round_by_a_share_of_the_value(given, wanted, fine, rough):
    assert (same(given, wanted, "fine"), same(given, wanted, "rough")) == (fine, rough)
