import json

import pytest
from matplotlib.image import imread
from safetensors.torch import save_file

from sfdetect.pretrained import ENGLISH_ENCODER

pytestmark = pytest.mark.usefixtures("feature_cache")

SMALL = ("--model", ENGLISH_ENCODER, "--ways", 3, "--shots", 3, "--episodes", 2)


def test_train_then_compare_on_unseen_types(cli, split_data, tmp_path):
    proact, proto, figure = tmp_path / "proact", tmp_path / "proto", tmp_path / "difference.png"
    record = json.loads(cli("fewshot", "train", split_data, "-o", proact, *SMALL).stdout)
    assert record["settings"]["second_task"] == "memory" and list(record["dev_f1"]) == ["1", "2"]
    plain = ("--method", "proto", "--encoder", "BERTMLP")
    cli("fewshot", "train", split_data, "-o", proto, *plain, *SMALL)

    def scores(model, *options):
        return json.loads(cli("fewshot", "evaluate", split_data, model, "--json", *options).stdout)

    both = scores(proact, "--against", proto, "--figure", figure)
    assert both["f1"]["mean"] > 0.8
    assert both["f1_gain"]["mean"] == pytest.approx(
        both["f1"]["mean"] - scores(proto)["f1"]["mean"]
    )
    assert "shots:3|ways:2" in both["signature"]
    assert imread(figure).std() > 0

    too_many = cli("fewshot", "evaluate", split_data, proact, "--shots", 9, fails=True)
    assert "fewer shots" in too_many.stderr


def test_models_of_different_folds_are_not_compared(cli, folded_data, tmp_path):
    models = [tmp_path / "zero", tmp_path / "one"]
    for fold, model in enumerate(models):
        cli("fewshot", "train", folded_data, "-o", model, "--fold", fold, *SMALL)
    assert "fold:1" in cli("fewshot", "evaluate", folded_data, models[1]).stdout
    mixed = cli("fewshot", "evaluate", folded_data, models[0], "--against", models[1], fails=True)
    assert "another fold" in mixed.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--encoder", "bertgcn"), "dependency parse"),
        (("--method", "proto", "--attention", "paper"), "--attention needs"),
        (("--rate", 0), "--rate"),
        (("--rate", 1000), "diverged"),
        (("--ways", 4), "fewer ways"),
        (("--encoder", "bertmlp", "--model", ENGLISH_ENCODER), "--model once"),
    ],
)
def test_bad_training_options_are_explained(cli, split_data, tmp_path, options, message):
    model = tmp_path / "model"
    result = cli("fewshot", "train", split_data, "-o", model, *SMALL, *options, fails=True)
    assert message in result.stderr and not model.exists()


def test_foreign_and_later_model_files_are_explained(cli, split_data, tmp_path):
    later = tmp_path / "later"
    save_file({}, later, {"sfdetect-fewshot": json.dumps({"format": 2})})
    for model, message in ((later, "Upgrade"), (split_data / "dev.jsonl.gz", "not a few-shot")):
        assert message in cli("fewshot", "evaluate", split_data, model, fails=True).stderr
