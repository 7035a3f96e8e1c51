"""A workbook's cells as a spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import IO

from driftsim.core.errors import InputError, warn
from driftsim.core.files import MAX_FILE_BYTES, read_bytes

Records = list[tuple[int, list[str]]]

_TOKEN = re.compile(r'(?is)"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|e[+-]|y+|m+|d+|h+|s+|.')
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_HIDDEN = "Hidden rows and columns are read too. Delete those that should not be"
_UNCOMPUTED = "A formula with no saved result is read as blank. Open the file in a spreadsheet, and save it again"
_PLACES = ("0", "#", "?")
_DATE_PARTS = {"yy": "%y", "mm": "%m", "mmm": "%b", "mmmm": "%B", "dd": "%d", "ddd": "%a", "dddd": "%A"}


def _literal(token: str) -> str:
    """Colours and padding show nothing."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)


def _sections(pattern: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        sections.append([]) if token == ";" else sections[-1].append(token)
    return sections


def _section_for(number: Decimal, pattern: str) -> tuple[list[str], str]:
    """Its tokens, and a minus if the number is negative."""
    sections, minus = _sections(pattern), "-" * (number < 0)
    if _CONDITION.search(pattern):
        for tokens in sections:
            test = _CONDITION.search("".join(tokens))
            if not test or "=><"[int(number.compare(Decimal(test[2])))] in test[1]:
                return tokens, minus
    # Brackets or a colour for a negative amount, and a dash for zero, would be lost on a reader of plain text.
    return sections[0], minus


def _whole_part(digits: str, tokens: list[str]) -> str:
    """Digits fill the places from the right, and the first place takes any that are left."""
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    digits = digits.lstrip("0").zfill(tokens.count("0"))
    if not places or "," in tokens[places[0] :]:
        grouped = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits) if places else digits
        first, last = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
        return "".join([*map(_literal, tokens[:first]), grouped, *map(_literal, tokens[last:])])
    shown = list(map(_literal, tokens))
    for at in reversed(places):
        shown[at], digits = (digits, "") if at == places[0] else (digits[-1:], digits[:-1])
    return "".join(shown)


def _number(value: float, pattern: str) -> str:
    plain = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    tokens, minus = _section_for(Decimal(plain), pattern)
    lowered = [token.lower() for token in tokens]
    if "general" in lowered:
        return "".join(plain if token.lower() == "general" else _literal(token) for token in tokens)
    if not (places := [at for at, token in enumerate(tokens) if token in _PLACES]) or {"e+", "e-", "/"} & {*lowered}:
        return plain  # An exponent or a fraction would only lose digits.
    number, after = abs(Decimal(plain)).scaleb(2 * tokens.count("%")), tokens[places[-1] + 1 :]
    while after[:1] == [","]:
        number, after = number.scaleb(-3), after[1:]
    tokens = tokens[: places[-1] + 1]
    point = tokens.index(".") if "." in tokens else len(tokens)
    decimals = [token for token in tokens[point:] if token in _PLACES]
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, fraction = f"{number:.{len(decimals)}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    shown = _whole_part(whole, tokens[:point]) + (f".{fraction}" if fraction else "")
    return minus + (shown.strip() or "0") + "".join(map(_literal, after))


def _moment(value: datetime | date | time, pattern: str) -> str:
    """A date that is all figures is written year first, since their order depends on the reader's country."""
    tokens, parts = _sections(pattern)[0], []
    codes = [token.lower() for token in tokens]
    clock = next((at for at, code in enumerate(codes) if code[0] == "h"), len(codes))
    if isinstance(value, date) and any(code.startswith("mmm") for code in codes):
        own = {"d": str(value.day), "yyyy": str(value.year)} | {c: value.strftime(f) for c, f in _DATE_PARTS.items()}
        parts.append("".join(own.get(token.lower()) or _literal(token) for token in tokens[:clock]).strip())
    elif isinstance(value, date):
        parts.append(value.isoformat()[:10])
    hour = value.time() if isinstance(value, datetime) else value
    if isinstance(hour, time) and (not parts or (clock < len(codes) and hour != time())):
        seconds, half = ":%S" * any(code[0] == "s" for code in codes), "am/pm" in codes
        text = hour.strftime(f"%I:%M{seconds} %p" if half else f"%H:%M{seconds}")
        parts.append(text.removeprefix("0") if "h" in codes else text)
    return " ".join(parts)


def shown(value: object, pattern: str) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return " ".join(_number(value, pattern).split())
    if isinstance(value, date | time):
        return _moment(value, pattern)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in pattern.lower())
    text = "" if value is None else unescape(str(value))
    # An escape may be half of a character.
    return re.sub(r"\r\n?", "\n", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).strip()


def _surprises(sheet: IO[bytes]) -> dict[str, str]:
    """Where a sheet's XML is not what a spreadsheet shows: the first place of each kind. openpyxl does not tell."""
    from openpyxl.xml.functions import iterparse

    found: dict[str, str] = {}
    for _, node in iterparse(sheet):
        tag = node.tag.rpartition("}")[2]
        if tag in ("row", "col") and node.get("hidden") in ("1", "true"):
            found.setdefault(_HIDDEN, f"row {node.get('r')}" if tag == "row" else f"column {node.get('min')}")
        # A formula whose result is empty text has the type "str".
        if tag == "c" and node.get("t") != "str" and node.find("{*}f") is not None and not node.findtext("{*}v"):
            found.setdefault(_UNCOMPUTED, f"cell {node.get('r')}")
        if tag == "row":
            node.clear()
    return found


def read_workbook(path: Path) -> dict[str, Records]:
    """The rows that are not blank, of each sheet that is not hidden."""
    from openpyxl.reader.excel import ExcelReader

    content, doubts = io.BytesIO(read_bytes(path)), list[str]()
    try:
        with zipfile.ZipFile(content) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{path}: unpacked, the workbook is over the limit of {MAX_FILE_BYTES // 2**20} MB")
        with warnings.catch_warnings(action="ignore"):
            reader, sheets = ExcelReader(content, read_only=True, data_only=True), dict[str, Records]()
            reader.read()
            parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
            for sheet in (sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Some programs state a wrong size.
                rows = ([shown(cell.value, cell.number_format or "") for cell in row] for row in sheet.iter_rows())
                sheets[sheet.title] = [(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
                with reader.archive.open(parts[sheet.title]) as source:
                    doubts += [f"{sheet.title}, {place}: {what}" for what, place in _surprises(source).items()]
    except InputError:
        raise
    except Exception as error:  # openpyxl lets its zip and XML parsers' many errors through.
        raise InputError(f"{path}:1: not a workbook that can be read ({error}). Save it as xlsx or CSV") from None
    for doubt in doubts:
        warn(f"{path}: {doubt}")
    return sheets
