"""The exports of survey, SMS and chat tools."""

import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfdetect.formats.messages import read_messages
from sfdetect.formats.tables import read_table, write_table

WATER = "Nou pa gen dlo pou bwè depi twa jou."
HOUSE = "Kay nou kraze, n ap dòmi nan lari."
DOCTOR = "Gen de moun blese, nou bezwen yon doktè."
THANKS = "Mèsi anpil, bon jounen."
LIST = "Nou bezwen:\ndlo\n\ntant pou 12 fanmi"
KOBO = {
    "70001": WATER,
    "70002": 'Nou bezwen manje; timoun yo di "nou grangou".\nVini vit.',
    "70003": "NA",
    "70004": "",
    "70005": "=pa gen dlo ni manje",
}
NOTICE, MEDIA, DELETED = "system notice", "attachment without text", "deleted message"
READINGS = {
    "kobo.csv": (KOBO, {"empty text": 1}),
    "kobo.xlsx": (
        KOBO | {"70002/manm_fanmi/1": "Li gen lafyèv, li bezwen medikaman."},
        {"empty text": 1},
    ),
    "ushahidi.csv": (
        {
            "41": WATER,
            "42": f"{HOUSE}\nNou bezwen tant.",
            "43": "Bandi ap tire nan katye a.",
            "44": THANKS,
        },
        {"blank row": 1},
    ),
    "rapidpro.xlsx": (
        {"1": WATER, "2": "=( Timoun yo grangou, nou bezwen manje.", "3": "", "4": DOCTOR},
        {"outgoing message": 1, "empty text": 1},
    ),
    "whatsapp-android.txt": (
        {"1": WATER, "2": LIST, "3": HOUSE, "4": f"Ijans: {DOCTOR}"},
        {NOTICE: 1, MEDIA: 1, DELETED: 1},
    ),
    "whatsapp-ios_chat.txt": (
        {"1": WATER, "2": LIST, "3": f"Ijans: {DOCTOR}"},
        {NOTICE: 1, MEDIA: 2, DELETED: 1},
    ),
    "telegram-result.json": (
        {"2": WATER, "3": "Nou bezwen manje.\nRele +12025550141 #ijans", "4": HOUSE},
        {NOTICE: 1, MEDIA: 1, "message that Telegram could not export": 1},
    ),
    "hxl.csv": (
        {"001": WATER, "002": "#ijans Timoun yo grangou, nou bezwen manje.", "003": THANKS},
        {"row above the header": 1},
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_each_sample_gives_its_messages_and_counts_the_rest(samples, name):
    messages = read_messages(samples / name)
    for _ in range(2):
        batches = list(messages)
    found = {id: text for batch in batches for id, text in zip(batch.ids, batch.texts, strict=True)}
    assert (found, messages.skipped) == READINGS[name]
    assert batches[0].dates[0].startswith("2024-03-13")
    assert batches[0].has_ids == (not name.startswith(("rapidpro", "whatsapp")))


def test_ushahidi_columns_in_another_order(samples, tmp_path, read):
    table = read_table(samples / "ushahidi.csv")
    write_table(tmp_path / "m.csv", table.header[::-1], [row[::-1] for row in table.rows])
    assert read(tmp_path / "m.csv") == read(samples / "ushahidi.csv")


def test_ltf_segments_keep_their_offsets(samples, read):
    ((id, text),) = read(samples / "lorelei" / "ltf")
    assert id == "HAT_NW_000001_20240313_X0000001A"
    assert text[1:24] == "Inondasyon nan Ti Ravin"
    assert text[26:59] == "Moun Ti Ravin pa gen dlo & manje."


def test_a_zipped_chat_is_read_and_its_media_counted(samples, tmp_path, read):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(samples / "whatsapp-ios_chat.txt", "_chat.txt")
        archive.writestr("photo.jpg", b"\xff\xd8")
        archive.writestr("__MACOSX/._chat.txt", b"\0\5")
    assert read(tmp_path / "chat.zip") == read(samples / "whatsapp-ios_chat.txt")
    messages = read_messages(tmp_path / "chat.zip")
    list(messages)
    assert messages.skipped["file in another format"] == 1


@pytest.mark.parametrize(
    "stamp",
    [
        "13/03/2024, 21:05 - ",
        "13/03/2024 21:05 - ",
        "3/13/24, 9:05\u202fPM - ",
        "13.03.24, 21:05 - ",
        "13/3/24 9:05 p.\xa0m. - ",
        "[2024-03-13, 21:05:00] ",
        "\u200e[13/03/2024 21.05.00] ",
        "١٣\u200f/٣\u200f/٢٠٢٤، ٩:٠٥ م - ",
    ],
)
def test_chat_time_stamps_in_other_locales(saved, stamp):
    (batch,) = read_messages(
        saved("chat.txt", f"{stamp}Wilner\xa0E:\xa0dlo\r\n{stamp}Wilner: <Médias omis> \r\n")
    )
    assert (batch.texts, batch.dates) == (["dlo"], ["2024-03-13T21:05:00"])


def test_text_that_only_resembles_a_chat_placeholder_is_kept(saved, read):
    texts = ["<Nou bezwen dlo>", "Vini vit.mesi (ijans)", "food omitted"]
    chat = "".join(f"13/03/2024, 21:05 - Wilner: {text}\n" for text in texts)
    assert [text for _, text in read(saved("chat.txt", chat))] == texts


def test_a_log_with_time_stamps_but_no_senders_is_plain_text(saved, read):
    line = "13/03/2024, 21:05 - Nou bezwen dlo"
    assert read(saved("log.txt", line)) == [("1", line)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.from_regex(r"[a-zèማ][a-zèማ :\n-]{0,30}[.!]", fullmatch=True), min_size=1))
def test_any_chat_reads_back(saved, read, texts):
    chat = "".join(f"3/13/24, 9:01 AM - +1 555: {text}\n" for text in texts)
    assert [text for _, text in read(saved("chat.txt", chat))] == texts


def test_ids_stay_distinct_across_the_chats_of_a_telegram_account(saved, read):
    def chat(id, text):
        return {
            "id": id,
            "type": "personal_chat",
            "messages": [{"id": 1, "type": "message", "text": text}],
        }

    export = {"chats": {"list": [chat(5, "dlo")]}, "left_chats": {"list": [chat(6, "manje")]}}
    assert read(saved("result.json", json.dumps(export))) == [("5/1", "dlo"), ("6/1", "manje")]


@pytest.mark.parametrize("table", ["id,text\n1,#ijans\n", "text\n#ijans\n", "id,text\n1,#status\n"])
def test_a_message_that_is_a_hashtag_is_no_hxl_row(saved, read, table):
    assert [text[0] for _, text in read(saved("m.csv", table))] == ["#"]
