"""What `agreement` returns."""

from typing import Literal

from driftsim.core.records import Record


class Figure(Record):
    value: float | None
    low: float | None = None
    high: float | None = None
    """A 95% interval, from a bootstrap over items."""
    reason: str | None = None
    """Why the value is undefined."""


class Pair(Record):
    raters: tuple[str, str]
    kind: Literal["human against human", "model against human", "model against model"]
    items: int
    raw_agreement: Figure
    cohen_kappa: Figure
    asymptotic_interval: tuple[float, float] | None
    """Kappa's large-sample 95% interval, as statistics packages print it. None with weights."""


class ClassScore(Record):
    precision: float | None
    recall: float | None
    items: int


class AgainstKey(Record):
    rater: str
    by_a_model: bool
    items: int
    accuracy: Figure
    cohen_kappa: Figure
    classes: dict[str, ClassScore]
    confusion: dict[str, dict[str, int]]
    """By the key's label, and then by the rater's."""


class Dispute(Record):
    item: str
    agreement: float
    labels: dict[str, str]


class Agreement(Record):
    """For one question. The four headline figures are among the human raters alone."""

    question: str
    level: str
    weights: str | None
    labels: tuple[str, ...]
    items: int
    raters: int
    """Items with any human label, and human raters."""
    compared_items: int
    """Those with at least two."""
    rater_names: tuple[str, ...]
    raw_agreement: Figure
    cohen_kappa: Figure
    """With more than two raters, the mean over pairs."""
    fleiss_kappa: Figure
    krippendorff_alpha: Figure
    pairs: tuple[Pair, ...]
    model_against_human: dict[str, Figure]
    """For each model, its mean kappa with the human raters."""
    against_key: tuple[AgainstKey, ...]
    disagreements: tuple[Dispute, ...]
    notes: tuple[str, ...]
    """What was taken for item, rater and label, and what was merged."""
    other_questions: tuple["Agreement", ...] = ()

    @property
    def questions(self) -> tuple["Agreement", ...]:
        return (self, *self.other_questions)
