import json

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from driftsim import InputError, agreement
from driftsim.annotation import coefficients
from driftsim.cli.main import app

SKIN = "terrible,poor,marginal,clear"


@pytest.mark.parametrize(
    ("file", "options", "figure", "value"),
    [
        ("ratings/krippendorff-4x12.csv", {}, "krippendorff_alpha", 0.7434),
        ("ratings/krippendorff-4x12.csv", {"level": "ordinal"}, "krippendorff_alpha", 0.8154),
        ("ratings/krippendorff-4x12.csv", {"level": "interval"}, "krippendorff_alpha", 0.8491),
        ("ratings/krippendorff-4x12.csv", {"level": "ratio"}, "krippendorff_alpha", 0.7974),
        ("ratings/hayes-krippendorff-2007.csv", {}, "krippendorff_alpha", 0.4765),
        ("ratings/hayes-krippendorff-2007.csv", {"level": "ordinal"}, "krippendorff_alpha", 0.7598),
        ("ratings/hayes-krippendorff-2007.csv", {"level": "interval"}, "krippendorff_alpha", 0.7574),
        ("ratings/fleiss-1971-diagnoses.csv", {}, "fleiss_kappa", 0.4302),
        ("ratings/fleiss-1971-diagnoses.csv", {}, "krippendorff_alpha", 0.4334),
        ("ratings/sas-dermatologists.csv", {}, "cohen_kappa", 0.3449),
        ("ratings/sas-dermatologists.csv", {"order": SKIN, "weights": "linear"}, "cohen_kappa", 0.5082),
        ("ratings/sas-dermatologists.csv", {"order": SKIN, "weights": "quadratic"}, "cohen_kappa", 0.6607),
        ("ratings/reprohum-coherence.csv", {}, "krippendorff_alpha", 0.1290),
        ("label-exports/mturk-batch.csv", {}, "krippendorff_alpha", 0.0306),
        ("label-exports/prodigy.jsonl", {}, "krippendorff_alpha", 0.6804),
    ],
)
def test_published_values_are_matched(public, file, options, figure, value):
    found = getattr(agreement(public / file, **options), figure)
    assert (round(found.value, 4), found.low < value < found.high) == (value, True)


def test_published_figures_of_pairs_are_matched(public):
    (skin,) = agreement(public / "ratings/sas-dermatologists.csv").pairs
    assert [round(end, 4) for end in skin.asymptotic_interval] == [0.2030, 0.4868]
    pairs = {
        "".join(name[-1] for name in sorted(p.raters)): p
        for p in agreement(public / "label-exports/prodigy.jsonl").pairs
    }
    assert round(pairs["13"].cohen_kappa.value, 4) == 0.7211
    assert "there is one" in agreement(public / "label-exports/label-studio-one-rater.json").cohen_kappa.reason


def test_the_cases_that_other_tools_got_wrong(public):
    for case in json.loads((public.parent / "agreement-cases.json").read_text()):
        measure, _, kind = case["measure"].partition(" ")
        options = {"level" if measure == "alpha" else "weights": kind or None, "order": case.get("scale", ())}
        found = agreement(dict(zip("ABC", case["raters_by_units"], strict=False)), **options)
        figure = found.krippendorff_alpha if measure == "alpha" else found.cohen_kappa
        assert (figure.value, bool(figure.reason)) == (
            pytest.approx(case["expected"], abs=1e-6),
            case["expected"] is None,
        )


@settings(max_examples=30)
@given(
    st.lists(st.tuples(*[st.sampled_from([None, 0, 1, 2, 5])] * 3), min_size=6, max_size=12),
    st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
    st.sampled_from([None, "linear", "quadratic"]),
)
def test_our_formulas_for_resamples_equal_the_libraries(rows, level, weights):
    def figures():
        found = agreement(
            dict(zip("ABC", zip((1, 2, 2), *rows, strict=True), strict=True)), level=level, weights=weights
        )
        return found.cohen_kappa.value, found.krippendorff_alpha.value

    by_the_libraries = figures()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coefficients, "_CELLS", 1)
        patch.setattr(coefficients, "_MOST_CLASSES", 0)
        assert figures() == pytest.approx(by_the_libraries)


def test_the_bootstrap_interval_is_near_the_asymptotic_one_in_a_large_sample():
    rng = np.random.default_rng(1)
    first = rng.integers(3, size=2000)
    (pair,) = agreement({"a": first, "b": np.where(rng.random(2000) < 0.6, first, rng.integers(3, size=2000))}).pairs
    assert (pair.cohen_kappa.low, pair.cohen_kappa.high) == pytest.approx(pair.asymptotic_interval, abs=0.005)


# Four items: both say yes twice, both say no once, and once they differ. Kappa is (3/4 - 1/2) / (1 - 1/2).
ANA, BEN = ["yes", "yes", "no", "no"], ["yes", "yes", "no", "yes"]
LONG = [(f"t{n}", rater, label) for rater, labels in (("ana", ANA), ("ben", BEN)) for n, label in enumerate(labels)]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def studio(labels, project, *, flat):
    images = [f"/data/upload/{project}/{project}94ec0fe-{n}.png" for n in range(4)]
    if flat:
        return [
            {"image": i, "id": project * 10 + n, "fit": label, "annotator": 1, "annotation_id": n}
            for n, (i, label) in enumerate(zip(images, labels, strict=True))
        ]
    results = ([{"from_name": "fit", "value": {"choices": [label]}}] for label in labels)
    return [
        {
            "id": project * 10 + n,
            "data": {"image": images[n]},
            "annotations": [{"completed_by": {"id": 1}, "result": r}],
        }
        for n, r in enumerate(results)
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": table("id,text,ana,ben", zip("pqrs", "wxyz", ANA, BEN, strict=True))},
        {"a.csv": table("ana,ben", zip(ANA, BEN, strict=True))},
        {"a.csv": table("coder,p,q,r,s", [["ana", *ANA], ["ben", *BEN]])},
        {"a.csv": table("doc,Annotator,verdict", LONG)},
        {
            "a.csv": "\ufeffStudy 4;;\r\n\r\nItem;Ana;Ben\r\n"
            "1; Yes ;YES\r\n;;\r\n2;yes;yes\r\n3;No;no\r\n4;no;yes\r\n5;NA;.\r\n"
        },
        {"a.csv": "item;ana;ben\n1;1,5;1.5\n2;1,50;1,5\n3;1;1.0\n4;1,0;1,5"},
        {"a.jsonl": "\n".join(json.dumps({"item": i, "rater": r, "label": label}) for i, r, label in LONG)},
        {
            "ana.csv": table("id,label,note", zip("pqrs", ANA, "wwxx", strict=True)),
            "ben.csv": table("id,label", [*zip("pqrs", BEN, strict=True)][::-1]),
        },
        {"ana.json": json.dumps(studio(ANA, 1, flat=False)), "ben.json": json.dumps(studio(BEN, 2, flat=False)[::-1])},
        {
            "ana.json": json.dumps(studio(ANA, 1, flat=True)),
            "ben.csv": table("image,id,fit,annotator,annotation_id", (r.values() for r in studio(BEN, 2, flat=True))),
        },
        {
            "a.csv": table(
                "HITId,WorkerId,Answer.fit,AssignmentStatus",
                [*((*r, "Approved") for r in LONG), ("t0", "eve", "no", "Rejected")],
            )
        },
    ],
)
def test_each_layout_gives_the_same_kappa(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    found = agreement(*(tmp_path / name for name in files))
    assert (found.items, found.raters, found.raw_agreement.value, found.cohen_kappa.value) == (4, 2, 0.75, 0.5)


def test_a_workbook_is_read_and_what_was_merged_is_said(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Round 2"], ["item", "ana", "ben"], [1, "Yes", "yes"], [2, "no", "n/a"], [3, "no", "no"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert agreement(tmp_path / "a.xlsx").notes[1:] == ("Merged labels: 'Yes' = 'yes'.", "Taken as missing: 'n/a' (1).")


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        (
            table("item,rater,label", [*LONG, ("t1", "Ana", "no")]),
            {},
            "a.csv:10: the rater 'Ana' labelled the item 't1' twice.*a.csv:3",
        ),
        (table("item,rater,label", LONG), {"level": "ordinal"}, "needs an order"),
        (table("item,rater,label", LONG), {"order": ["yes", "maybe"]}, "a.csv:4: the label 'no' is not in the order"),
        (table("item,rater,label", LONG), {"label": "score"}, "no column is named 'score'"),
        ("1,yes,no\n2,yes,yes\n3,no,no", {}, "header row"),
        ("item,a,b\n1,1,5,2", {}, "4 cells"),
    ],
)
def test_a_file_that_would_be_misread_names_the_cause(tmp_path, text, options, problem):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=problem):
        agreement(tmp_path / "a.csv", **options)


def test_humans_models_and_the_key_stand_apart():
    found = agreement({"ana": ANA, "ben": BEN, "bot": ANA, "gold": ["yes", "no", "no", "no"]}, model_raters=["bot"])
    assert (found.raters, found.cohen_kappa.value, found.model_against_human["model: bot"].value) == (2, 0.5, 0.75)
    ben = next(one for one in found.against_key if one.rater == "ben")
    assert (ben.accuracy.value, ben.confusion["no"], ben.classes["yes"].precision) == (0.5, {"no": 1, "yes": 2}, 1 / 3)
    assert [dispute.item for dispute in found.disagreements] == ["4"]


def test_the_command_prints_json_and_writes_a_page_in_which_labels_stay_text(tmp_path):
    (tmp_path / "a.csv").write_text("item,ana,ben\n1,<b>x,<b>x\n2,[red]y,<b>x\n3,[red]y,[red]y")
    command = ["agreement", str(tmp_path / "a.csv"), "--html", str(tmp_path / "a.html")]
    assert "[red]y" in CliRunner().invoke(app, command).stdout
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["cohen_kappa"]["value"] == pytest.approx(
        0.4
    )
    assert "&lt;b&gt;x" in (tmp_path / "a.html").read_text()


def flat_project(labels, order):
    rows = [{"prompt": "pq"[n // 2], "reply": "wxyz"[n], "source": "ab"[n % 2], "fit": labels[n]} for n in order]
    return json.dumps([row | {"id": n, "annotator": 1, "annotation_id": n} for n, row in enumerate(rows)])


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": table("item,category,rater,fit", [(item, "ab"[int(item[1]) % 2], *rest) for item, *rest in LONG])},
        {"a.csv": table("essay,marker,mark", LONG)},
        {"a.csv": table("id,human,judge", zip(range(4), ANA, BEN, strict=True))},
        {"a.csv": table("id,ana,ben,", [*zip("pqrs", ANA, BEN, "wxyz", strict=True), ("Total", 2, 3, "")])},
        {"a.csv": ",tweet_id,age,ana,ben,consensus\n0,901,34,1,1,1\n1,905,51,1,1,1\n2,911,28,2,2,2\n3,917,45,2,1,2"},
        {"a.csv": table("Timestamp,rater,p,q,r,s", [["9:00", "ana", *ANA], ["9:30", "ben", *BEN]])},
        {
            "ana.csv": ",tweet_id,label\n0,Q1,yes\n1,Q2,yes\n2,03,no\n3,4,no",
            "ben.csv": ",tweet_id,label\n0,4,yes\n1,3,no\n2,q2,yes\n3,q1,yes",
        },
        {"ana.json": flat_project(ANA, range(4)), "ben.json": flat_project(BEN, [3, 2, 1, 0])},
    ],
)
def test_misleading_headings_and_extra_columns_do_not_change_the_kappa(tmp_path, files):
    test_each_layout_gives_the_same_kappa(tmp_path, files)


def test_files_that_are_matched_by_position_must_line_up(tmp_path):
    (tmp_path / "a.csv").write_text("label\nyes\n\nno\nyes")
    (tmp_path / "b.csv").write_text("label\nyes\nyes\nno\nyes")
    with pytest.raises(InputError, match="do not line up"):
        agreement(tmp_path / "a.csv", tmp_path / "b.csv")


def test_a_sheet_for_each_rater_and_labels_by_item_are_read(tmp_path):
    book = openpyxl.Workbook()
    for rater, labels in (("ana", ANA), ("ben", BEN)):
        sheet = book.create_sheet(rater)
        for row in (("id", "label"), *enumerate(labels)):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    by_item = {"ana": dict(enumerate(ANA)), "ben": dict(reversed(list(enumerate(BEN))))}
    assert [agreement(source).cohen_kappa.value for source in (tmp_path / "a.xlsx", by_item)] == [0.5, 0.5]


@pytest.mark.parametrize("in_a_file", [True, False])
def test_the_key_may_be_a_file_or_a_column_of_a_long_table(tmp_path, in_a_file):
    (tmp_path / "answers.csv").write_text(table("item,truth", ((f"t{n}", label) for n, label in enumerate(ANA))))
    (tmp_path / "a.csv").write_text(table("item,rater,label,right", [(*row, ANA[int(row[0][1])]) for row in LONG]))
    found = agreement(tmp_path / "a.csv", key=tmp_path / "answers.csv" if in_a_file else "right")
    assert [one.accuracy.value for one in found.against_key] == [1, 0.75]
