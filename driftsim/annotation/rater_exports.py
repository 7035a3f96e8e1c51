"""A sample as a spreadsheet, and as a Label Studio project. Neither holds the key."""

import csv
import io
import json
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from driftsim.annotation.store import Sample

_CELL_CHARACTERS = 32_000


def _rows(sample: Sample) -> list[list[str]]:
    """A dialogue starts with its speaker's name, so no cell starts like a formula."""
    return [
        ["item", "dialogue", *(q.name for q in sample.questions)],
        *([item.id, item.text[:_CELL_CHARACTERS]] for item in sample.items),
    ]


def _fill(sheet: Worksheet, rows: list[list[str]], widths: list[int]) -> None:
    for line, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub("", text))
            cell.data_type, cell.font = "s", Font(bold=line == 1)  # Text, even if it starts with "=".
            cell.alignment = Alignment(wrap_text=True, vertical="top")
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width


def _workbook(sample: Sample) -> bytes:
    book = Workbook()
    ratings, guide = book.worksheets[0], book.create_sheet("Guidelines")
    ratings.title, ratings.freeze_panes, guidelines = "Ratings", "A2", [["question", "choice", "meaning"]]
    _fill(ratings, _rows(sample), [15, 110, *[14] * len(sample.questions)])
    for column, question in enumerate(sample.questions, 3):
        guidelines.append([question.name, "", f"{question.text} {question.guidelines}"])
        first = len(guidelines) + 1
        guidelines += (["", label, meaning] for label, meaning in question.choices.items())
        choices = DataValidation("list", formula1=f"Guidelines!$B${first}:$B${len(guidelines)}", showErrorMessage=True)
        choices.add(f"{get_column_letter(column)}2:{get_column_letter(column)}{len(sample.items) + 1}")
        ratings.add_data_validation(choices)
    _fill(guide, guidelines, [15, 15, 100])
    book.save(content := io.BytesIO())
    return content.getvalue()


def _labelling_config(sample: Sample) -> bytes:
    view = Element("View")
    SubElement(view, "Paragraphs", name="dialogue", value="$dialogue", layout="dialogue")
    for question in sample.questions:
        SubElement(view, "Header", value=f"{question.text} {question.guidelines}".strip())
        choices = SubElement(view, "Choices", name=question.name, toName="dialogue", choice="single", showInline="true")
        for label, meaning in question.choices.items():
            SubElement(choices, "Choice", value=label, hint=meaning)
    indent(view)
    return tostring(view, "unicode").encode()


def rater_exports(sample: Sample) -> dict[str, bytes]:
    """By file name."""
    csv.writer(table := io.StringIO()).writerows(_rows(sample))
    tasks = [
        {"data": {"item": item.id, "dialogue": [{"author": who, "text": text} for who, text in item.turns]}}
        for item in sample.items
    ]
    return {
        "ratings.xlsx": _workbook(sample),
        "ratings.csv": table.getvalue().encode("utf-8-sig"),
        "label-studio-tasks.json": json.dumps(tasks, ensure_ascii=False, indent=1).encode(),
        "label-studio-config.xml": _labelling_config(sample),
    }
