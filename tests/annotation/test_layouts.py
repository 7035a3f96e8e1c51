"""A file of labels is read as it was meant, or refused."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from driftsim import InputError, agreement

ANA, BEN = ["good", "good", "bad"], ["good", "bad", "odd"]
PAIRS = list(enumerate(zip(ANA, BEN, strict=True)))


def measure(tmp_path, content, **options):
    path = tmp_path / ("labels.csv" if isinstance(content, str) else "labels.json")
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return agreement(path, **options)


def ticks(header, true, false):
    rows = (
        f"h{n},{who},{','.join(true if one == option else false for option in ('good', 'bad', 'odd'))}\n"
        for n, pair in PAIRS
        for who, one in zip("ab", pair, strict=True)
    )
    return f"{header}\n{''.join(rows)}"


def responses(pair):
    return [{"user_id": who, "value": one, "status": "submitted"} for who, one in zip("ab", pair, strict=True)]


@pytest.mark.parametrize("name", ["argilla-export/records.jsonl", "label-studio-repeated-tasks/export.json"])
def test_the_reported_exports(failing, name):
    found = agreement(failing.parent / "reported" / name)
    assert (found.raters, found.items, found.krippendorff_alpha.value) == (2, 8, pytest.approx(0.5312, abs=1e-4))


def test_the_reported_tables(failing):
    form = agreement(failing / "forms.csv")
    assert (form.rater_names, form.items) == (("Ana", "Ben"), 3)
    assert agreement(failing / "thousands.csv", level="interval").raw_agreement.value == 1


@pytest.mark.parametrize(
    "content",
    [
        ticks("HITId,WorkerId,Answer.tone.good,Answer.tone.bad,Answer.tone.odd", "true", "false"),
        ticks("HITId,WorkerId,Answer.good.on,Answer.bad.on,Answer.odd.on", "True", "False"),
        ticks("item,rater,good,bad,odd", "1", ""),
        "ID,Start time,Completion time,Email,Name,Is it kind?,Is it true?,Is it short?\n"
        "1,9:00,9:05,a@x.org,,good,good,bad\n2,9:10,9:12,b@x.org,,good,bad,odd\n",
        "Timestamp,Tone [one],Tone [two],Tone [three]\n9:00,good,good,bad\n9:10,good,bad,odd\n",
        "Zeitstempel,Wer,Dialog 1,Dialog 2,Dialog 3\n1.3.2026 9:00,a,good,good,bad\n1.3.2026 9:10,b,good,bad,odd\n",
        "Timestamp,Username,Mood,Q1,Q1 [Score],Q2,Q2 [Score],Q3,Q3 [Score]\n"
        "9:00,a,good,good,0,good,0,bad,0\n9:10,b,good,good,0,bad,0,odd,0\n",
        "Progress,ResponseId,UserLanguage,Q1,Q2,Q3\nProgress,Response ID,User Language,One?,Two?,Three?\n"
        "100,R_1,EN,good,good,bad\n100,R_2,EN,good,bad,odd\n",
        "item,ana,ben,Final label\n1,good,good,good\n2,good,bad,bad\n3,bad,odd,odd\n",
        "HITId,WorkerId,Answer.confidence,Answer.tone\n"
        + "".join(f"{n},a,{n},{one}\n{n},b,{n},{other}\n" for n, (one, other) in PAIRS),
        "Timestamp,Your name,first,second,third\n9:00,a,good,good,bad\n9:10,b,good,bad,odd\n",
        "Timestamp,Name,Item,Label\n"
        + "".join(f"9:0{n},a,{n},{one}\n9:1{n},b,{n},{other}\n" for n, (one, other) in PAIRS),
        [{"id": n, "fields": {"text": "Hi"}, "responses": {"tone": responses(pair)}} for n, pair in PAIRS],
        [
            {"external_id": n, "tone": [*responses(pair), {"user_id": "c", "value": "odd", "status": "draft"}]}
            for n, pair in PAIRS
        ],
        [{"id": n, "annotators": ["b", "a"], "label": pair[::-1]} for n, pair in PAIRS],
    ],
)
def test_two_raters_who_agree_once_in_three(tmp_path, content):
    found = measure(tmp_path, content)
    assert (found.raters, found.items, found.raw_agreement.value) == (2, 3, pytest.approx(1 / 3))


def test_argillas_parquet(tmp_path):
    rows = [{"id": n, "tone.responses": list(pair), "tone.responses.users": ["a", "b"]} for n, pair in PAIRS]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "train.parquet")
    assert agreement(tmp_path / "train.parquet").raw_agreement.value == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,tone,length,truth value\nana,1,2,3\nben,1,3,3\ncy,2,2,1\n", "could be read two ways"),
        ("id,Q1,Q2\n1,yes,no\n2,no,no\n", "could be read two ways"),
        (",d0,d1,d2\nana,1,2,3\nben,1,3,3\n", "could be read two ways"),
        ("id,ana_tone,ana_size,ben_tone,ben_size\n1,1,2,1,2\n2,2,1,2,2\n", "several questions"),
        ("item,good,bad,odd\n1,3,0,0\n2,1,2,0\n3,0,1,2\n", "look like counts"),
        (",yes,no\nyes,20,5\nno,10,15\n", "look like counts"),
        ('id,ana,ben\n1,"1,250",300\n2,400,400\n', "'1,250' could be 1250 or 1.25"),
        ("id,a.responses,a.responses.users\n1,['x' 'y'],['a' 'b']\n", "Export it as JSON or Parquet"),
    ],
)
def test_what_could_be_read_two_ways_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        measure(tmp_path, content, level="interval")


@pytest.mark.parametrize(
    ("ana", "ben", "labels"),
    [
        (["1,000", "2.5"], ["1000", "2.5"], ("2.5", "1000")),
        (["1.000", "2,5"], ["1000", "2,5"], ("2.5", "1000")),
        (["1,250", "2,5"], ["1,25", "2,5"], ("1.25", "2.5")),
        (["1.000", "2"], ["1", "2"], ("1", "2")),
        (["1 000", "1,234,567"], ["1000", "1234567"], ("1000", "1234567")),
    ],
)
def test_the_other_labels_say_what_a_mark_means(ana, ben, labels):
    found = agreement({"ana": ana, "ben": ben}, level="interval")
    assert (found.labels, found.raw_agreement.value) == (labels, 1)


SCORES = [(1, 1), (2, 3), (3, 3), (4, 4), (5, 4), (1, 1), (2, 2), (3, 3), (5, 5), (2, 2), (4, 5), (1, 1)]
"""They agree on 9 of 12. The sums are 33 and 34."""
TABLE = "item,ana,ben\n" + "".join(f"d{n},{one},{other}\n" for n, (one, other) in enumerate(SCORES))


def with_a_column(header, cells):
    rows = (f"{row},{cell}" for row, cell in zip(TABLE.splitlines()[1:], cells, strict=True))
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "closing", [",33,34", "Summe,33,34", "S,3.3E+01,3.4E+01", "Moyenne,2.75,2.83", 'Σ,33,34\n,"2,8","2,8"']
)
def test_a_closing_row_that_sums_the_others_up_is_no_item(tmp_path, closing):
    found = measure(tmp_path, TABLE + closing)
    assert (found.items, found.raw_agreement.value) == (12, pytest.approx(9 / 12))


def test_a_closing_row_is_found_wherever_its_name_stands(tmp_path):
    rows = "".join(f"{one},{other},d{n}\n" for n, (one, other) in enumerate(SCORES))
    assert measure(tmp_path, f"ana,ben,item\n{rows}33,34,Summe").items == 12


@pytest.mark.parametrize("closing", ["last,3,3", "last,33,2", "last,2.5,2.5"])
def test_a_last_item_is_not_taken_for_a_total(tmp_path, closing):
    assert measure(tmp_path, TABLE + closing).items == 13


@pytest.mark.parametrize(
    "content",
    [
        with_a_column("item,ana,ben,turns", [2, 6, 7, 3, 4, 6, 2, 7, 3, 5, 4, 6]),
        with_a_column("item,rater1,rater2,turns", [2, 3, 1, 3, 4, 2, 2, 5, 3, 5, 4, 1]),
    ],
)
def test_a_column_that_may_be_no_rater_is_named(tmp_path, content):
    with pytest.warns(UserWarning, match="'turns' counts as a rater") as caught:
        measure(tmp_path, content)
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_a_rater_who_only_disagrees_is_not_doubted(tmp_path):
    assert measure(tmp_path, with_a_column("item,ana,ben,cy", [5, 5, 1, 1, 1, 4, 4, 5, 2, 5, 1, 3])).raters == 3


def test_a_column_named_as_qualtrics_names_one_loses_no_others(tmp_path):
    rows = (f"{n},{who},R{n}{who},{one}\n" for n, pair in PAIRS for who, one in zip("ab", pair, strict=True))
    found = measure(tmp_path, "item,rater,ResponseId,label\n" + "".join(rows))
    assert (found.raters, found.items, found.raw_agreement.value) == (2, 3, pytest.approx(1 / 3))
