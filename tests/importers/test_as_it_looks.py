"""Task files read as they look, or the message names the cause."""

import datetime

import pytest
from typer.testing import CliRunner

import driftsim
from driftsim import InputError
from driftsim.cli.main import app
from driftsim.core.errors import InputWarning
from driftsim.core.workbooks import shown
from driftsim.importers.registry import read_tasks

REFUND, CANCEL = "Refund $45 for order A-1043.", "Cancel order B-2077."


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return read_tasks(tmp_path / name).items


def facts(task):
    return {fact.name: fact.value for fact in task.facts}


def test_the_reported_files_read_as_they_look(failing):
    assert [task.instruction for task in read_tasks(failing / "title_task.csv").items] == [REFUND, CANCEL]
    [formats], [escaped], [unicode] = (
        read_tasks(failing / name).items for name in ("formats.xlsx", "x000d.xlsx", "u16.txt")
    )
    assert facts(formats) == {
        "zip": "02134", "discount": "15%", "price": "$45.50", "joined": "2024-03-05", "at": "14:30:00", "calc": "0.3",
        "vip": "TRUE", "phone": "4915112345678",
    }  # fmt: skip
    assert escaped.instruction == f"{REFUND}\nThanks."
    assert (unicode.instruction, facts(unicode)) == (REFUND, {"email": "zoe@x.com"})


@pytest.mark.parametrize(
    ("name", "status", "said"),
    [
        ("quoted_two_stray.csv", 2, "quoted_two_stray.csv:2: a quote opens here and is never closed"),
        ("nodash.yaml", 2, "nodash.yaml:2: not valid YAML: the key 'instruction' is repeated"),
        ("hash.yaml", 0, "hash.yaml:1: YAML drops '#1043"),
    ],
)
def test_the_reported_slips_are_named(failing, tmp_path, name, status, said):
    done = CliRunner().invoke(app, ["perturb", str(failing / name), "--out", str(tmp_path)])
    assert (done.exit_code, done.output.count(said)) == (status, 1)


@pytest.mark.parametrize(("name", "database", "tasks"), [("answers.csv", "shop.sql", 3), ("tasks.csv", "fts.db", 5)])
def test_the_reported_tasks_are_all_verified(failing, tmp_path, name, database, tasks):
    assert driftsim.perturb(failing / name, database=failing / database, out=tmp_path).tasks == tasks


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"Task\nPrepared by the audit team\nrequest,type\n{REFUND},question\n{CANCEL},task\n"),
        ("a.csv", f"request,type\n{REFUND},question\n\n{CANCEL},task\n"),
        ("a.csv", f"Question;Refunds\nrequest;email\n{REFUND};a@b.c\n{CANCEL};a@b.c\n"),
        ("a.txt", f"Audit\n\nrequest\temail\n{REFUND}\ta@b.c\n{CANCEL}\ta@b.c\n"),
        ("a.txt", f"Request\n{REFUND}\n{CANCEL}\n"),
        ("a.txt", f'"{REFUND}"\n{CANCEL}\n'),
        ("a.csv", f"request,a\n{REFUND},1\n\ufeffrequest,a\n{CANCEL},2\n"),
        (
            "a.yaml",
            f"- &one\n  instruction: {REFUND}  # the usual\n  city: York\n- <<: *one\n  instruction: {CANCEL}\n",
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_header_is_found_wherever_it_is(tmp_path, name, text):
    assert [task.instruction for task in read(tmp_path, name, text)] == [REFUND, CANCEL]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", f"request,email,Email\n{REFUND},a,b\n", "a.csv:1: 2 columns are named 'email'"),
        ("a.csv", f"request,full name,full_name\n{REFUND},a,b\n", "'full name' and 'full_name' are one name"),
        ("a.csv", f"request,a\n{REFUND},1\n\nprompt,b\n{CANCEL},2\n", "a.csv:4: this row and line 1 both look like"),
        ("a.csv", f'request,a\n{REFUND},1\n"{CANCEL},2', "a.csv:3: a quote opens here"),
        ("a.csv", f"Message,Request\n{REFUND},Refund\n", "'Request' and 'Message' could each be the request"),
        ("a.yaml", "- {instruction: Refund A-1, then cancel B-2}", "a comma cuts 'then cancel B-2' off"),
        ("a.jsonl", '{"instruction": "One thing.", "instruction": "Another."}', "the key 'instruction' is repeated"),
        ("a.json", '[{"instruction": "One thing.",\n"instruction": "Another."}]', "the key 'instruction' is repeated"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, text)


@pytest.mark.parametrize(
    ("cell", "typed"), [("'2026-03-04'", "4-Mar-26"), ("'2023-05-23'", "23 of May 2023"), ("1200", "1.200")]
)
def test_a_stated_answer_may_be_spelled_as_a_spreadsheet_does(make_task, cell, typed):
    script = f"CREATE TABLE shops (name, detail); INSERT INTO shops VALUES ('Oak', {cell}), ('Elm', 1);"
    assert make_task(
        "What is the detail of Oak?", "SELECT detail FROM shops WHERE name = 'Oak'", script, answer=typed
    ).verified


def test_quotes_that_may_be_stray_are_kept_or_pointed_out(tmp_path):
    assert read(tmp_path, "a.csv", 'request,a\n"Big Blue" is late.,1\n')[0].instruction == '"Big Blue" is late.'
    with pytest.warns(InputWarning, match="a.csv:2: quotes join 3 lines"):
        read(tmp_path, "a.csv", f'request,a\n"{REFUND},1\n{CANCEL},2\nShip the 27",3\n')


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (1234.5, "#,##0.00 [$€-407]", "1,234.50 €"),
        (-1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1,234.50"),
        (0.125, "0.0%", "12.5%"),
        (2.5, "0", "3"),
        (0, "#,##0", "0"),
        (21340001, "00000\\-0000", "02134-0001"),
        (6175550100, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(617) 555-0100"),
        (43, '"A-"0000', "A-0043"),
        (12, 'General" kg"', "12 kg"),
        (2500000, '0.0,,"M"', "2.5M"),
        (0.1 + 0.2, "General", "0.3"),
        (2e-05, "General", "0.00002"),
        (datetime.datetime(2023, 5, 3), "d mmm yyyy", "3 May 2023"),
        (datetime.datetime(2023, 5, 3, 14, 30), "m/d/yy h:mm", "2023-05-03 14:30"),
        (datetime.time(14, 30), "h:mm AM/PM", "2:30 PM"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00"),
        ("a_x0009_b", "@", "a\tb"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, pattern, text):
    assert shown(value, pattern) == text
