"""Measure both starts of the embeddings.

    python benchmarks/embeddings.py PROJECT...

Each project needs `eval`, `reference` and a distant corpus in its settings, with absolute paths.
Times are processor time. The probe is a linear model of single words, trained on the English
corpus over the frozen vectors and scored on the `eval` texts.
"""

import argparse
import dataclasses
import time
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import average_precision_score

from sfdetect.formats.labelled import parse_types
from sfdetect.formats.tables import read_table
from sfdetect.formats.word2vec import WordVectors
from sfdetect.keywords.embeddings import load_bilingual
from sfdetect.keywords.options import EmbedOptions
from sfdetect.lexicon.xlingual.corpus import ENGLISH, TARGET
from sfdetect.lexicon.xlingual.retrieval import measure_retrieval
from sfdetect.lexicon.xlingual.training import STARTS, train_embeddings
from sfdetect.project import Project
from sfdetect.project.inputs import load_english, types_of
from sfdetect.text import words


def load_truth(project: Project) -> tuple[list[str], list[str], np.ndarray]:
    """The texts to tag, the types that the reference uses, and the majority's labels."""
    documents = read_table(project.input(project.settings.eval))
    reference = read_table(project.input(project.settings.reference))
    annotators = Counter(reference.column("id"))
    rows = zip(reference.column("id"), reference.column("types"), strict=True)
    votes = Counter((text_id, name) for text_id, cell in rows for name in parse_types(cell))
    names = [name for name in types_of(load_english(project)) if any(n == name for _, n in votes)]
    truth = [
        [2 * votes[text_id, name] > annotators[text_id] for name in names]
        for text_id in documents.column("id")
    ]
    return documents.column("text"), names, np.array(truth)


def probe(project: Project, space: WordVectors) -> float:
    """Micro average precision, with word scores pooled by logsumexp."""
    texts, names, truth = load_truth(project)
    corpus = load_english(project)
    labels = np.array([[name in row.types for name in names] for row in corpus])

    def bags(side: list[str], prefix: str) -> tuple[csr_array, np.ndarray]:
        counter = CountVectorizer(
            analyzer=lambda text: [k for w in words(text) if (k := prefix + w) in space.index]
        )
        counts = counter.fit_transform(side)
        lengths = np.maximum(counts.sum(axis=1).A, 1)
        rows = [space.index[key] for key in counter.get_feature_names_out()]
        return csr_array(counts.multiply(lengths**-0.5)), np.c_[
            space.vectors[rows], [1] * len(rows)
        ]

    counts, vectors = bags([row.text for row in corpus], ENGLISH)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(vectors @ flat.reshape(-1, len(names)), 30))
        pooled = counts @ odds + 1e-9
        logits = np.log(pooled)
        gradient = vectors.T @ (odds * (counts.T @ ((expit(logits) - labels) / pooled)))
        value = (np.logaddexp(0, logits) - labels * logits).sum() + 0.1 * flat @ flat
        return value, gradient.ravel() + 0.2 * flat

    first = np.zeros(vectors.shape[1] * len(names))
    weights = minimize(loss, first, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    counts, vectors = bags(texts, TARGET)
    scores = counts @ np.exp(vectors @ weights.reshape(-1, len(names)))
    return average_precision_score(truth, scores, average="micro")


def compare_starts(project: Project) -> None:
    corpus, dictionary = load_bilingual(project)
    for start in STARTS:
        options = dataclasses.replace(project.options("embed", EmbedOptions()), start=start)
        began = time.process_time()
        space = train_embeddings(corpus, dictionary, options)
        seconds = time.process_time() - began
        found = measure_retrieval(corpus, dictionary, options)
        print(
            f"{project.root.name} start={start}: top-1 {found.top_1:.1%}, top-5 {found.top_5:.1%} "
            f"of {found.withheld} among {found.candidates}; probe {probe(project, space):.1%}; "
            f"{seconds:.0f} s"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    for folder in parser.parse_args().projects:
        compare_starts(Project(folder))
