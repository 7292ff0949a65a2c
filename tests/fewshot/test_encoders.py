import pytest
import torch
from torch.testing import assert_close

from sfdetect.errors import InputError
from sfdetect.fewshot.datasets import Instance, read_dataset
from sfdetect.fewshot.features import frozen_features, top_layers
from sfdetect.fewshot.graph import adjacency
from sfdetect.fewshot.learner import load_learner, save_learner
from sfdetect.fewshot.settings import choose_settings
from sfdetect.fewshot.training import train
from sfdetect.pretrained import ENGLISH_ENCODER, load_encoder

pytestmark = pytest.mark.usefixtures("feature_cache")


def small(encoder, **given):
    usual = {"models": (ENGLISH_ENCODER,), "ways": 3, "shots": 2, "episodes": 1, "width": 4}
    return choose_settings(encoder, **usual | given)


def test_an_anchor_is_the_mean_of_its_pieces_and_is_encoded_once(caplog):
    caplog.set_level("INFO", "sfdetect")
    tokens = ("\u200b", "They", "firebombed", "it")
    instances = [Instance(tokens=tokens, trigger=trigger, label="a") for trigger in (2, 0)]
    for _ in range(2):
        features = frozen_features(ENGLISH_ENCODER, instances, words=True)
    assert caplog.text.count("Encoding") == 1

    tokenizer, model = load_encoder(ENGLISH_ENCODER)
    pieces = tokenizer("They firebombed it", return_tensors="pt").to(model.device)
    inside = model(**pieces).last_hidden_state[0, 2:-2].cpu()
    assert len(inside) > 1
    assert_close(features.anchors[0, -1].float(), inside.mean(0), atol=0.05, rtol=0.05)
    assert features.words[2].equal(top_layers(features.anchors)[0])
    assert not features.anchors[1].any()


def test_a_window_past_the_encoders_limit_is_refused():
    with pytest.raises(InputError, match="single words"):
        frozen_features(ENGLISH_ENCODER, [Instance(tokens=("a " * 600,), trigger=0, label="a")])


def test_edges_are_undirected_with_self_loops():
    item = Instance(
        tokens=tuple("abcd"), trigger=0, label="a", heads=(-1, 0, 1, 2), extra_edges=((3, 0),)
    )
    expected = [[1, 1, 0, 1], [1, 1, 1, 0], [0, 1, 1, 1], [1, 0, 1, 1]]
    assert adjacency([item])[0].int().tolist() == expected


@pytest.mark.parametrize("width", [4, 384])
def test_the_graph_encoder_reads_the_parse_and_not_the_padding(folded_data, width):
    learner = train(read_dataset(folded_data), small("bertgcn", width=width, episodes=0)).learner
    short_alone = learner.embed(torch.tensor([1]))
    assert_close(learner.embed(torch.tensor([1, 0]))[:1], short_alone, atol=0.004, rtol=0.01)
    learner.encoder.links[1, 0, 1] = learner.encoder.links[1, 1, 0] = False
    assert not learner.embed(torch.tensor([1])).equal(short_alone)


@pytest.mark.parametrize(
    ("encoder", "method"), [("bertmlp", "dmb"), ("bertgcn", "proact"), ("blend", "interintra")]
)
def test_training_moves_the_weights_repeats_exactly_and_survives_saving(
    folded_data, tmp_path, encoder, method
):
    dataset, rows = read_dataset(folded_data), torch.arange(12).view(3, 4)

    def prototypes(learner):
        return learner.prototypes(learner.embed(rows))

    untrained, first, again = (
        train(dataset, small(encoder, method=method, episodes=episodes)).learner
        for episodes in (0, 1, 1)
    )
    save_learner(first, tmp_path / "model")
    loaded = load_learner(tmp_path / "model", dataset.instances)
    assert not prototypes(first).equal(prototypes(untrained))
    assert prototypes(first).equal(prototypes(again))
    assert prototypes(first).equal(prototypes(loaded))
