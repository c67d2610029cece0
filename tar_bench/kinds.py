"""Kinds: the shapes of gold values and predictions. A plugin adds one by subclassing Kind."""

import math
import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from tar_bench.errors import shown
from tar_bench.rows import Output, Row

TEXT_KINDS = ("label", "label-set", "number", "ranking")
"""The names of the kinds that any model of whole texts can serve."""


class Kind(ABC):
    name: ClassVar[str]

    @abstractmethod
    def check(self, value: Any) -> Output:
        """Turn one prediction into plain JSON values, or raise ValueError with the cause."""

    def perfect(self, row: Row) -> Output:
        """The best possible prediction for a row."""
        return row.gold


def _finite(value: Any) -> float:
    if isinstance(value, str) or not math.isfinite(number := float(value)):
        raise ValueError(f"{shown(value)} is not a finite number")
    return number


def _probabilities(values: Any, count: int) -> list[float]:
    numbers = [_finite(value) for value in values]
    if len(numbers) != count:
        raise ValueError(f"{len(numbers)} probabilities for {count} labels")
    if min(numbers) < 0:
        raise ValueError(f"the probability {min(numbers)} is negative")
    return numbers


@dataclass(frozen=True)
class Label(Kind):
    """Gold is one of ``labels``. So is a prediction, unless the task scores probabilities."""

    name = "label"
    labels: tuple[str, ...]
    probabilities: bool = False
    """Predictions come from the model's ``predict_proba``: one number per label, in order."""
    ordered: bool = False
    """The labels are steps of a scale, lowest first."""

    def check(self, value: Any) -> Output:
        if self.probabilities:
            numbers = _probabilities(value, len(self.labels))
            if not any(numbers):
                raise ValueError("every probability is zero")
            return numbers
        if str(value) not in self.labels:
            raise ValueError(f"{shown(value)} is not a label of this task")
        return str(value)

    def perfect(self, row: Row) -> Output:
        if self.probabilities:
            return [float(label == row.gold) for label in self.labels]
        return row.gold


@dataclass(frozen=True)
class LabelSet(Kind):
    """Gold is a 0 or 1 per label, in order. A prediction is a probability per label."""

    name = "label-set"
    labels: tuple[str, ...]

    def check(self, value: Any) -> Output:
        numbers = _probabilities(value, len(self.labels))
        if max(numbers) > 1:
            raise ValueError(f"the probability {max(numbers)} is above 1")
        return numbers


@dataclass(frozen=True)
class Number(Kind):
    """Gold and predictions are real numbers."""

    name = "number"

    def check(self, value: Any) -> Output:
        return _finite(value)


@dataclass(frozen=True)
class Ranking(Kind):
    """Rows of one group are one query's candidates, and gold is 1 for the relevant ones.

    A prediction is ``[score, relevant]``. A bare score counts as relevant from 0.5 up.
    """

    name = "ranking"

    def check(self, value: Any) -> Output:
        score, relevant = value if isinstance(value, list | tuple) else (value, value >= 0.5)
        return [_finite(score), bool(relevant)]

    def perfect(self, row: Row) -> Output:
        return [float(row.gold), bool(row.gold)]


@dataclass(frozen=True)
class Spans(Kind):
    """Gold and predictions are lists of ``{"type": ..., "offsets": [[start, end], ...]}``.

    Offsets are half-open character ranges of the row's text. Several make a discontinuous
    span, and an empty one marks a position.
    """

    name = "spans"
    types: tuple[str, ...]

    def check(self, value: Any) -> Output:
        spans = []
        seen = set()
        for span in value:
            offsets = [
                [operator.index(start), operator.index(end)] for start, end in span["offsets"]
            ]
            if span["type"] not in self.types:
                raise ValueError(f"{shown(span['type'])} is not a span type of this task")
            if not offsets or not all(0 <= start <= end for start, end in offsets):
                raise ValueError(f"{offsets} are not the offsets of a span")
            if (key := f"{span['type']} at {offsets}") in seen:
                raise ValueError(f"the span {key} is repeated")
            seen.add(key)
            spans.append({"type": str(span["type"]), "offsets": offsets})
        return spans


@dataclass(frozen=True)
class EarlyDecision(Kind):
    """Gold is one of ``labels``. A prediction is ``[positive, delay]``.

    The stream protocol works out the delay; a model answers True, False or None (wait).
    """

    name = "early-decision"
    labels: ClassVar[tuple[str, str]] = ("negative", "positive")

    def check(self, value: Any) -> Output:
        positive, delay = value
        if operator.index(delay) < 0:
            raise ValueError(f"the delay {delay} is negative")
        return [bool(positive), int(delay)]

    def perfect(self, row: Row) -> Output:
        return [row.gold == "positive", row.meta["delays"][0]]


@dataclass(frozen=True)
class LabelCurve(Kind):
    """Gold is one of ``labels``. A prediction is a label for each step of active learning."""

    name = "label-curve"
    labels: tuple[str, ...]
    steps: int

    def check(self, value: Any) -> Output:
        if len(value) != self.steps:
            raise ValueError(f"{len(value)} labels for {self.steps} steps")
        label = Label(self.labels)
        return [label.check(step) for step in value]

    def perfect(self, row: Row) -> Output:
        return [row.gold] * self.steps
