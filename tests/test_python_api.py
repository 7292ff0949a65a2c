import dataclasses
import pickle

import numpy as np
import pyarrow as pa
import pytest

import sfdetect
from sfdetect.formats.word2vec import WordVectors, read_word2vec, write_word2vec
from sfdetect.resources import common_english_words


@pytest.fixture(scope="module")
def model(demo):
    return sfdetect.load(sfdetect.Project(demo))


def test_empty_cells_and_half_an_emoji_are_texts(model):
    results = model.predict([None, np.nan, np.str_("Nou bezwen dlo"), "Nou bezwen dlo \ud83d"])
    assert results.types == [(), (), ("water",), ("water",)]


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (pa.table({"text": ["dlo"]}), "one column"),
        ({"1": "dlo"}, "one column"),
        (["dlo", b"dlo"], "Text 2 is of type bytes"),
        ([["nou", "swaf"]], "Text 1 is of type list"),
    ],
)
def test_what_is_no_list_of_texts_is_refused(model, given, advice):
    with pytest.raises(TypeError, match=advice):
        model.predict(given)


def test_a_model_and_its_results_can_go_to_another_process(model):
    texts = ["Nou bezwen dlo nan Jakmèl", "Mèsi"]
    results = model.predict(texts)
    assert pickle.loads(pickle.dumps(results)) == results != model.predict(texts[::-1])
    assert dataclasses.asdict(pickle.loads(pickle.dumps(results[0])))["frames"][0]["place"]
    assert pickle.loads(pickle.dumps(model)).predict(texts) == results


@pytest.mark.parametrize("predicted", [["water", "food"], {"water", "food"}, "water food"])
@pytest.mark.parametrize("truth", [["water"], {"water"}, "water", [{"water"}], [["water"]] * 2])
def test_any_plain_way_to_list_types_scores_the_same(predicted, truth):
    assert sfdetect.score({"1": predicted, "2": []}, {"1": truth, "2": []}).micro.precision == 0.5
    assert sfdetect.score({"1": predicted}, {"1": truth}, types="water").micro.f1 == 1


def test_the_paper_preset_trains_on_a_users_own_vectors(demo_copy, tmp_path):
    """Each file has its own language's words, and a translation shares its English's vector."""
    english = sorted(common_english_words())
    vectors = np.random.default_rng(0).normal(size=(len(english), 24)).astype(np.float32)
    lines = (demo_copy / "inputs" / "dictionary.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [pair for pair in (line.split("\t") for line in lines) if " " not in pair[1]]
    rows = {target.title(): english.index(word) for word, target in pairs if word in english}
    files = str(tmp_path / "en.vec"), str(tmp_path / "ht.vec")
    write_word2vec(tmp_path / "en.vec", WordVectors(english, vectors))
    write_word2vec(tmp_path / "ht.vec", WordVectors(list(rows), vectors[list(rows.values())]))

    joined = read_word2vec(sfdetect.embed(str(demo_copy), aligned=files))
    water, dlo = (joined.vectors[joined.index[key]] for key in ("en:water", "target:dlo"))
    assert water @ dlo == pytest.approx(1, abs=1e-3)
    sfdetect.Project(demo_copy).remember("paper", filters=20, epochs=3, learning_rate=0.01)
    sfdetect.train(str(demo_copy), preset="paper", sources="O+A")
    (result,) = sfdetect.load(demo_copy, aggregate="mean").predict(["Nou pa gen dlo pou nou bwè"])
    assert max(result.scores, key=result.scores.get) == "water"

    (tmp_path / "other.vec").write_text("qqq 1 2\n")
    with pytest.raises(sfdetect.SfdetectError, match="only 0 of the project's words"):
        sfdetect.embed(demo_copy, aligned=(files[0], tmp_path / "other.vec"))
    (demo_copy / "embeddings" / "xlingual.vec").write_text("water 1 2\ndlo 1 2\n")
    with pytest.raises(sfdetect.SfdetectError, match="embed --aligned"):
        sfdetect.train(demo_copy, preset="paper", sources="O")
