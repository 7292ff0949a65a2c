"""A source: texts with hard, soft or unknown labels. One trainer reads any mix of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sfdetect.formats.labelled import LabelledText
from sfdetect.situations import FIELD_VALUES, field_column, in_order


@dataclass(frozen=True)
class Source:
    name: str
    texts: list[str]
    labels: NDArray[np.float32]
    """A row for each text and a column for each output: from 0 to 1, or NaN where unknown."""
    english: bool
    weight: float = 1.0
    """How much one of its rows counts."""

    def select(self, rows: NDArray[np.int64]) -> "Source":
        return replace(self, texts=[self.texts[row] for row in rows], labels=self.labels[rows])


def columns_of(corpus: Sequence[LabelledText]) -> tuple[str, ...]:
    """What a corpus can teach: its types, then each value of the frame fields that it has."""
    fields = {field for row in corpus for field in row.fields}
    values = [
        field_column(field, value)
        for field in FIELD_VALUES
        if field in fields
        for value in FIELD_VALUES[field]
    ]
    return (*in_order(name for row in corpus for name in row.types), *values)


def hard_labels(rows: Sequence[LabelledText], columns: Sequence[str]) -> NDArray[np.float32]:
    """Every type is known for every row; a field only where the row gives it."""
    position = {column: index for index, column in enumerate(columns)}
    labels = np.zeros((len(rows), len(columns)), np.float32)
    has_urgency = any("urgent" in row.fields for row in rows)
    for labelled, row in zip(labels, rows, strict=True):
        # A text that reports nothing is not urgent, unless it is marked as a bare plea.
        fields = {"urgent": "no", **row.fields} if has_urgency and not row.types else row.fields
        labelled[[position[name] for name in row.types if name in position]] = 1
        for field, values in FIELD_VALUES.items():
            for value in values:
                if (column := position.get(field_column(field, value))) is not None:
                    labelled[column] = fields[field] == value if field in fields else np.nan
    return labels
