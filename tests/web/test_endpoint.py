import json
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sfdetect
from sfdetect.model.cnn import Cnn
from sfdetect.model.storage import load_model, save_model
from sfdetect.speaker.answers import AnswerStore
from sfdetect.web.endpoint import MOST_TEXTS, Row
from sfdetect.web.guards import BODY_BYTES
from sfdetect.web.server import Server

WATER = "Nou bezwen dlo pou nou bwè"
TEXTS = [WATER, "", "😭 Gen moun anba dekonb\nnan Leyogàn", "ማይ የብልናን", 'a "b"\u2028\x00']


@contextmanager
def gateway(folder, model="cnn"):
    with Server(folder, model=model).start() as server:
        headers = {"Authorization": f"Bearer {server.access.token}"}
        url = f"http://127.0.0.1:{server.port}"
        with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
            yield client


@pytest.fixture(scope="module")
def client(demo):
    with gateway(demo) as client:
        yield client


def predict(client, *texts):
    return client.post("/predict", json={"texts": texts}).raise_for_status().json()


@pytest.mark.parametrize("model", [None, "cnn", "keywords"])
def test_rows_are_those_that_predict_writes(cli, demo_copy, tmp_path, model):
    texts = [text for text in TEXTS if text and "\x00" not in text]
    file = tmp_path / "texts.jsonl"
    file.write_text("\n".join(json.dumps({"text": text}) for text in texts), encoding="utf-8")
    written = cli("-C", demo_copy, "predict", file, *(["--model", model] if model else []))
    with gateway(demo_copy, model) as client:
        rows = predict(client, *texts)
    assert rows == list(map(json.loads, written.stdout.splitlines()))
    assert "water" in rows[0]["types"]


@given(st.lists(st.text(max_size=20) | st.sampled_from(TEXTS), max_size=4))
def test_any_texts_come_back_in_order_as_the_schema_says(client, texts):
    rows = predict(client, *texts)
    assert [(row["id"], row["text"]) for row in rows] == [
        (str(number), text) for number, text in enumerate(texts, 1)
    ]
    for row in rows:
        assert Row(**row).model_dump(mode="json", exclude={"answered"}) == row


def test_requests_at_once_get_their_own_rows(client):
    with ThreadPoolExecutor(8) as pool:
        rows = list(pool.map(lambda text: predict(client, text), TEXTS * 8))
    assert rows == [predict(client, text) for text in TEXTS] * 8


def test_a_body_needs_no_content_type_and_may_have_a_byte_order_mark(client):
    body = json.dumps({"texts": [WATER]}, ensure_ascii=False).encode("utf-8-sig")
    assert client.post("/predict", content=body).json() == predict(client, WATER)


@pytest.mark.parametrize(
    ("body", "status", "hint"),
    [
        (b"", 400, "Send a body like"),
        (b"texts=secret", 400, "Invalid JSON"),
        ('{"texts": ["secret è"]}'.encode("latin-1"), 400, "UTF-8"),
        (rb'{"texts": ["secret \ud83d"]}', 400, "Invalid JSON"),
        (b'{"texts": ' + b"[" * 100_000, 400, "Invalid JSON"),
        (b'["secret"]', 422, "list under texts"),
        (b'{"text": "secret"}', 422, "list under texts"),
        (b'{"texts": "secret"}', 422, "list under texts"),
        (b'{"texts": ["secret", null]}', 422, "Text 2 is not a string"),
        (json.dumps({"texts": ["secret"] * (MOST_TEXTS + 1)}), 413, "10,000 texts"),
        (json.dumps({"texts": ["", "secret" * 166_667]}), 413, "Text 2 has over 1,000,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_body_is_explained_and_not_repeated(client, body, status, hint):
    reply = client.post("/predict", content=body)
    assert (reply.status_code, hint in reply.json()["detail"]) == (status, True), reply.text
    assert "secret" not in reply.text


def test_requests_at_the_limits_are_answered(client):
    assert len(predict(client, *["bonjou"] * MOST_TEXTS)) == MOST_TEXTS
    assert predict(client, "dlo " * 250_000)[0]["types"] == ["water"]


def test_a_huge_body_is_refused_before_it_is_sent(client):
    connection = HTTPConnection("127.0.0.1", client.base_url.port, timeout=10)
    headers = {"Authorization": client.headers["Authorization"], "Content-Length": str(10**12)}
    connection.request("POST", "/predict", headers=headers)
    reply = connection.getresponse()
    assert (reply.status, b"16,000,000 bytes" in reply.read()) == (413, True)
    connection.close()


@pytest.mark.parametrize("path", ["/predict", "/review/words/answer"])
def test_a_body_of_undeclared_length_is_cut_off_at_the_limit(client, path):
    chunks = (b" " * 1_000_000 for _ in range(BODY_BYTES // 1_000_000 + 1))
    assert client.post(path, content=chunks).status_code == 413


def test_a_fault_is_logged_without_the_message(client, monkeypatch, caplog):
    monkeypatch.setattr(Cnn, "predict", lambda self, texts: {}[texts[0]])
    with caplog.at_level(logging.INFO, "sfdetect"):
        reply = client.post("/predict", json={"texts": [WATER]})
        client.get("/health")
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert WATER not in caplog.text + reply.text


def test_a_new_model_is_picked_up_and_a_damaged_one_is_not(demo_copy):
    model = load_model(demo_copy / "model")
    never = replace(model.card, thresholds=(1.0,) * len(model.card.thresholds))
    with gateway(demo_copy) as client:
        assert predict(client, WATER)[0]["types"] == ["water"]
        (demo_copy / "model" / "model.json").write_text("{")
        assert predict(client, WATER)[0]["types"] == ["water"]
        health = client.get("/health").json()
        assert (health["status"], "damaged" in health["problem"]) == ("stale", True)
        save_model(replace(model, card=never), demo_copy / "model")
        assert predict(client, WATER)[0]["types"] == []
        assert client.get("/health").json()["status"] == "ok"


def test_it_never_trains_and_gives_a_speakers_answer_at_once(demo_copy):
    with (demo_copy / "inputs" / "dictionary.tsv").open("a", encoding="utf-8") as dictionary:
        dictionary.write("kettle\tbonm\n")
    before = (demo_copy / "model" / "model.json").read_bytes()
    with gateway(demo_copy) as client:
        assert "answered" not in predict(client, WATER)[0]
        store = AnswerStore(sfdetect.Project(demo_copy))
        store.record(("1", WATER), suggested=["water"], correct=False, types=["food"])
        row = predict(client, WATER)[0]
    assert (row["types"], row["answered"]) == (["food"], True)
    assert (demo_copy / "model" / "model.json").read_bytes() == before


def test_an_exported_model_is_served_without_the_review_page(client, demo_copy, tmp_path):
    sfdetect.export(sfdetect.Project(demo_copy), tmp_path / "exported")
    shutil.rmtree(demo_copy)
    with gateway(tmp_path / "exported", None) as exported:
        assert predict(exported, *TEXTS) == predict(client, *TEXTS)
        assert "POST /predict" in exported.get("/").text
        assert exported.post("/review/messages/next", json={"speaker": "a"}).status_code == 404


def test_the_openapi_page_works_with_nothing_from_elsewhere(client, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{client.base_url}/docs?token={client.headers['Authorization'].split()[1]}")
    page.get_by_role("button", name="Try /predict").click()
    assert '"type": "water"' in page.locator("pre:visible").inner_text()
    assert "16,000,000 bytes" in page.inner_text("main")
    assert all(url.startswith(f"{client.base_url}/") for url in asked)
    assert set(client.get("/openapi.json").json()["paths"]) == {"/predict", "/health"}
