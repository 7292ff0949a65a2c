"""Source A: a speaker's answers."""

from collections.abc import Sequence

import numpy as np

from sfdetect.project import Project
from sfdetect.sources.table import Source


def answers_source(project: Project, columns: Sequence[str]) -> Source:
    return Source("A", [], np.empty((0, len(columns)), np.float32), english=False)
