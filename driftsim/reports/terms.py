"""The words of a report, and what each means."""

from typing import NamedTuple

from driftsim.text import wording

CONDITIONS = {"oracle": "clean", "perturbed": "flawed"}
"""The word for a stored condition, where the two differ."""


class Term(NamedTuple):
    label: str
    meaning: str


def terms_of(package: str) -> dict[str, Term]:
    """From a package's terms.yaml, by the stored name and by the label. A term is its meaning, or a label and that."""
    terms = {
        name: Term(name.replace("_", " "), one) if isinstance(one, str) else Term(*one)
        for name, one in wording.bundled(package, "terms.yaml").items()
    }
    return {term.label: term for term in terms.values()} | terms
