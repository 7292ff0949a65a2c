import json
import subprocess
import sys

import pytest

import sfdetect


@pytest.fixture(scope="module", params=["cascade", "cnn", "keywords"])
def model(request, demo):
    return sfdetect.load(demo, request.param)


def test_the_demo_leaves_a_scored_project_and_its_reports(cli, demo_copy):
    for name in ("report.html", "report-confidential.html", "predictions.xlsx"):
        assert (demo_copy / name).stat().st_size > 1000
    assert json.loads(cli("-C", demo_copy, "score", "--json").stdout)["micro"]["f1"] > 0.8


def test_evidence_points_into_the_original_text(model):
    (result,) = model.predict(["😀 Nou bezwen DLO nan Leyogàn"])
    (frame,) = result.frames
    evidence = frame.evidence[0]
    assert result.types == ("water",)
    assert (evidence.start, evidence.end, evidence.text, evidence.gloss) == (13, 16, "DLO", "water")
    assert frame.place.name == "Léogâne"


@pytest.mark.parametrize(
    ("spellings", "types"),
    [
        (["Nou bezwen doktè", "Nou bezwen dokte\u0300"], ("med",)),
        (["Nou bezwen dlo", "Nou bezwen\ndlo", "nou  bezwen 'dlo'"], ("water",)),
        (["We have no drinking water"], ("water",)),
        (["Bonjou"], ()),
    ],
)
def test_spellings_score_alike(model, spellings, types):
    results = model.predict(spellings)
    assert {result.types for result in results} == {types}
    assert all(result.scores == results[0].scores for result in results)


def test_a_result_does_not_depend_on_the_texts_beside_it(model, demo):
    lines = (demo / "predictions.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines[:80]]
    assert [model.predict([text])[0] for text in texts] == list(model.predict(texts * 3))[-80:]


def test_unknown_words_are_unread_not_no_need(model):
    results = model.predict(["ውሃ የለም እርዳታ", "xqzv wkrrp", "Mèsi anpil"])
    assert [(one.types, one.unread) for one in results] == [((), True), ((), True), ((), False)]


def test_a_bare_plea_outranks_an_ordinary_need(demo):
    texts = ["Help us please, we are dying", "We need some rice", "When do the schools open?"]
    plea, need, question = sfdetect.load(demo).predict(texts)
    assert plea.priority > need.priority > question.priority


def test_the_cascade_changes_only_the_unsure(demo):
    texts = (demo / "inputs" / "messages.csv").read_text(encoding="utf-8").splitlines()
    alone, helped = (sfdetect.load(demo, name).predict(texts).scores for name in ("cnn", "cascade"))
    assert 0 < (alone != helped).any(axis=1).mean() < 0.3


def test_a_missing_teacher_is_an_error_not_another_answer(cli, demo_copy, tmp_path, monkeypatch):
    monkeypatch.setenv("SFDETECT_CACHE", str(tmp_path / "empty"))
    assert "--model cnn" in cli("-C", demo_copy, "predict", fails=True).stderr
    assert cli("-C", demo_copy, "predict", "--model", "cnn").stdout.count("\n") == 300


def test_score_takes_the_method_that_predict_last_used(cli, demo_copy):
    def f1(*options):
        cli("-C", demo_copy, "predict", "--model", "cnn", *options)
        return json.loads(cli("-C", demo_copy, "score", "--json").stdout)["micro"]["f1"]

    assert f1("--aggregate", "tuned") >= f1() > f1("--aggregate", "mean", "--file-mean")


def test_new_goes_by_id(tag, demo_copy):
    model = (demo_copy / "model" / "model.json").read_bytes()
    tag(demo_copy, "id,text\na,dlo\nb,manje\nc,tant\n")
    rows = tag(demo_copy, "id,text\na,dlo\nb,manje\nc,tant souple\nd,dlo\n", "--new")
    assert [row["id"] for row in rows] == ["d"]
    assert (demo_copy / "model" / "model.json").read_bytes() == model


def test_new_goes_by_content_without_ids_or_when_ids_restart(tag, demo_copy):
    tag(demo_copy, "text\ndlo\nmanje\n")
    assert [row["text"] for row in tag(demo_copy, "text\ntant\ndlo\n", "--new")] == ["tant"]
    tag(demo_copy, "id,text\n1,dlo\n2,manje\n")
    assert len(tag(demo_copy, "id,text\n1,doktè\n2,tant\n", "--new")) == 2


def test_a_failed_run_leaves_its_messages_new(cli, tag, demo_copy, tmp_path):
    (tmp_path / "day.csv").write_text("id,text\nx,dlo\n")
    blocked = tmp_path / "day.csv.d"
    blocked.write_text("a file where a folder is needed")
    cli("-C", demo_copy, "predict", tmp_path / "day.csv", "-o", blocked / "out.csv", fails=True)
    assert len(tag(demo_copy, "id,text\nx,dlo\n", "--new")) == 1


@pytest.mark.parametrize("name", ["messages.csv", "dictionary.tsv", "../inputs/reference.csv"])
def test_an_output_never_replaces_an_input(cli, demo_copy, name):
    inputs = demo_copy / "inputs"
    before = (inputs / name).read_bytes()
    result = cli(
        "-C", demo_copy, "predict", inputs / "messages.csv", "-o", inputs / name, fails=True
    )
    assert "somewhere else" in result.stderr
    assert (inputs / name).read_bytes() == before


def test_an_exported_model_tags_alike_without_torch(cli, demo, tmp_path):
    cli("-C", demo, "export", tmp_path / "model")
    program = (
        "import sys, sfdetect; print(ascii(sfdetect.load(sys.argv[1]).predict([sys.argv[2]])[0]));"
        "assert 'torch' not in sys.modules"
    )
    text = "Nou bezwen dlo Jakmel"
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / "model", text])
    assert printed.decode().strip() == ascii(sfdetect.load(demo, "cnn").predict([text])[0])


@pytest.mark.parametrize(
    ("pattern", "damage", "says"),
    [
        ("weights-*", lambda data: data[: len(data) // 2], "cut short"),
        ("lexicon-*", lambda data: data[: len(data) // 2], "cut short"),
        ("model.json", lambda data: data[: len(data) // 2], "cut short"),
        ("model.json", lambda data: data.replace(b'"format": ', b'"format": 99'), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_gets_one_line(cli, demo_copy, pattern, damage, says):
    (file,) = (demo_copy / "model").glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    (line,) = cli("-C", demo_copy, "predict", fails=True).stderr.splitlines()
    assert says in line


def test_score_tags_again_only_when_something_has_changed(cli, demo_copy):
    def written():
        cli("-C", demo_copy, "score")
        return (demo_copy / "predictions.jsonl").stat().st_mtime_ns

    first = written()
    assert written() == first
    with (demo_copy / "inputs" / "messages.csv").open("a") as messages:
        messages.write("\n")
    assert written() != first
