"""Agreement as tables, for the terminal and for a page."""

from collections.abc import Iterator
from pathlib import Path

from driftsim.annotation.gathering import agreement_on
from driftsim.annotation.results import AgainstKey, Agreement, Figure
from driftsim.core.errors import InputError
from driftsim.reports.display import Table
from driftsim.reports.html import html_template
from driftsim.reports.parts import Part
from driftsim.reports.terms import terms_of

MOST_PAIRS = 30
_HEADLINE = {
    "raw_agreement": "raw agreement", "cohen_kappa": "Cohen's kappa", "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
}  # fmt: skip


def shown(figure: Figure) -> str:
    if figure.value is None:
        return "undefined"
    return f"{figure.value:z.4f}" + ("" if figure.low is None else f" ({figure.low:z.2f} to {figure.high:z.2f})")


def _headline(found: Agreement) -> Table:
    asides: dict[str, list[str | None]] = {
        "krippendorff_alpha": [found.level],
        "cohen_kappa": [found.weights, "mean of pairs" if found.raters > 2 else None],
    }
    rows = [
        [", ".join(filter(None, [words, *asides.get(name, ())])), shown(getattr(found, name))]
        for name, words in _HEADLINE.items()
    ]
    title = (
        f"Human against human. Raters: {found.raters:,}. Items compared: {found.compared_items:,} of {found.items:,}"
    )
    return Table(title, ["figure", "value (95% interval)"], rows)


def _by_class(one: AgainstKey) -> Iterator[Table]:
    shares = {label: (score.precision, score.recall) for label, score in one.classes.items()}
    rows = [[label, *("undefined" if x is None else f"{x:.2f}" for x in pair)] for label, pair in shares.items()]
    yield Table(f"{one.rater}, by class", ["class", "precision", "recall"], rows)
    rows = [[label, *map(str, given.values())] for label, given in one.confusion.items()]
    yield Table(f"{one.rater}: the key's label down, the rater's across", ["key", *one.classes], rows)


def _all_tables(found: Agreement) -> Iterator[Table]:
    yield _headline(found)
    for kind in dict.fromkeys(pair.kind for pair in found.pairs):
        pairs = sorted((pair for pair in found.pairs if pair.kind == kind), key=lambda pair: -pair.items)
        more = (
            f" (the {MOST_PAIRS} of {len(pairs):,} that share most; --json has all)" if len(pairs) > MOST_PAIRS else ""
        )
        rows = [
            [" and ".join(p.raters), f"{p.items:,}", f"{p.raw_agreement.value:.4f}", shown(p.cohen_kappa)]
            for p in pairs[:MOST_PAIRS]
        ]
        yield Table(f"Pairs, {kind}{more}", ["raters", "items", "raw", "Cohen's kappa"], rows)
    yield Table(
        "Model against human",
        ["rater", "mean kappa"],
        [[model, shown(f)] for model, f in found.model_against_human.items()],
    )
    for who, is_model in (("Human", False), ("Model", True)):
        raters = [one for one in found.against_key if one.by_a_model == is_model]
        rows = [[one.rater, f"{one.items:,}", shown(one.accuracy), shown(one.cohen_kappa)] for one in raters]
        yield Table(f"{who} against key", ["rater", "items", "accuracy", "Cohen's kappa"], rows)
        yield from (table for one in raters[:MOST_PAIRS] for table in _by_class(one))
    rows = [
        [one.item[:40], "; ".join(f"{rater}: {label}" for rater, label in one.labels.items())]
        for one in found.disagreements
    ]
    yield Table("Most disagreement", ["item", "labels"], rows)


def agreement_tables(found: Agreement) -> list[Table]:
    return [table for table in _all_tables(found) if table.rows]


def overview(found: Agreement) -> Table:
    rows = [[one.question, shown(one.cohen_kappa), shown(one.krippendorff_alpha)] for one in found.questions]
    return Table("All questions, among people", ["question", "Cohen's kappa", "Krippendorff's alpha"], rows)


def remarks(found: Agreement) -> list[str]:
    undefined: dict[str, list[str]] = {}
    for name, words in _HEADLINE.items():
        if reason := getattr(found, name).reason:
            undefined.setdefault(reason, []).append(words)
    return [*found.notes, *(f"Undefined ({', '.join(names)}): {reason}." for reason, names in undefined.items())]


def _part(found: Agreement, title: str) -> Part:
    kappa, alpha = found.cohen_kappa, found.krippendorff_alpha
    said = (
        f"{found.raters:,} people labelled {found.items:,} items. Cohen's kappa is {shown(kappa)}, and "
        f"Krippendorff's alpha {shown(alpha)}, where 0 is chance and 1 is full agreement."
    )
    findings = [said if found.raters > 1 else "Agreement among people needs two of them."]
    tables, terms = agreement_tables(found), terms_of(__package__)
    # A figure's name may have more after it, such as its level.
    named = {row[0]: terms[row[0].partition(",")[0]]._replace(label=row[0]) for row in tables[0].rows}
    return Part(title, findings, " ".join(remarks(found)), tables, [], terms=terms | named)


def parts_for_a_run(run: Path) -> list[Part]:
    """A file of labels that cannot be read does not cost the run its report."""
    try:
        found = agreement_on(run)
    except InputError as error:
        return [Part("Raters' agreement", [f"The labels cannot be read: {error}"], "", [], [])]
    return [_part(one, f"Raters' agreement: {one.question}") for one in (found.questions if found else ())]


def agreement_page(found: Agreement) -> str:
    parts = [_part(one, one.question) for one in found.questions]
    return html_template("agreement.html.jinja").render(title="agreement", parts=parts)
