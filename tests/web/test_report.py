import json
import re
from collections import Counter

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.errors import InputError
from sfdetect.formats.messages import read_messages
from sfdetect.formats.results import Result
from sfdetect.web.report import write_report
from sfdetect.web.report.counts import Counts, PlaceTally
from sfdetect.web.report.map import build_plot
from sfdetect.web.report.messages import Shortlist
from sfdetect.web.report.timeline import build_timeline

MARKUP = "</script><!--<img src=x onerror=document.title=1>"
PLACE = {"id": "1", "name": "Léogâne", "start": 0, "end": 7, "text": "Leyogàn"}
PLACE |= {"latitude": 18.5, "longitude": -72.6}


def row(id, text, priority=0.1, place=None, urgent=False, unread=False, date=None, **evidence):
    """`evidence` gives each type its word and gloss."""
    frames = []
    for type, (word, gloss) in evidence.items():
        span = {"start": text.index(word), "end": text.index(word) + len(word)}
        found = [{**span, "text": word, "gloss": gloss}]
        frames.append(
            {"type": type, "score": 1, "evidence": found, "urgent": urgent, "place": place}
        )
    fields = {"id": id, "text": text, "types": list(evidence), "priority": priority}
    return {**fields, "unread": unread, "frames": frames, "date": date}


WATER, FOOD = ("dlo", "drinking-water"), ("manje", "victuals")
ROWS = [
    row("a", "Leyogàn 😢 dlo ak manje", 0.6, PLACE, date="2024-03-04", water=WATER, food=FOOD),
    row("b", "Wilnerson bezwen dlo", 0.5, date="2024-03-06", water=WATER),
    row("c", "wilnerson  BEZWEN dlo", 0.5, date="2024-03-06", water=WATER),
    row("+50937120000", "Anba dekonb, rele 3712 3456", 0.9, urgent=True, search=("3712", "3712")),
    row("e", "zzkx jan@example.org", unread=True),
    row("f", f"{MARKUP} dlo", 0.2, {**PLACE, "id": "2", "name": MARKUP}, water=("dlo", MARKUP)),
]


def save(folder, rows):
    path = folder / "tagged.jsonl"
    path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))
    return path


@pytest.fixture
def report(tmp_path):
    def write(rows=ROWS, **options):
        write_report(save(tmp_path, rows), tmp_path / "page.html", **options)
        return tmp_path / "page.html"

    return write


def table(page, selector):
    return [text.split() for text in page.locator(f"{selector} tbody tr").all_inner_texts()]


def test_the_forwardable_page_quotes_nothing(report):
    html = report().read_text(encoding="utf-8").lower()
    for word in ("wilnerson", "dlo", "manje", "victuals", "leyogàn", "dekonb", "3712", "zzkx"):
        assert word not in html
    assert "<script" not in html


def test_the_figures_count_messages(report, page):
    page.goto(report().as_uri())
    assert page.locator(".tiles dd").all_inner_texts() == ["6", "5", "1", "1"]
    assert table(page, "#types")[0] == ["Water", "4", "0"]
    assert ["Léogâne", "1", "0", "1", "1"] in table(page, "#places")
    assert table(page, "#together")[0] == ["Water", "25", "75"]
    assert page.locator("#timeline .all title").all_text_contents() == [
        "4 Mar 2024: 1",
        "6 Mar 2024: 2",
    ]
    assert "Left out: 3 with no usable date" in page.inner_text("#timeline")


def test_messages_come_by_priority_grouped_and_masked(report, page):
    path = report(messages=True)
    page.goto(path.as_uri())
    assert "Confidential" in page.title()
    assert page.locator("#list .text").all_text_contents() == [
        "Anba dekonb, rele •••••••••",
        "Leyogàn 😢 dlodrinking-water ak manjevictuals",
        "Wilnerson bezwen dlodrinking-water",
        f"{MARKUP} dlo{MARKUP}",
        "zzkx •••••••••••••••",
    ]
    assert "Sent 2 times" in page.locator("#list li").nth(2).inner_text()
    assert not re.search("3712|example", path.read_text(encoding="utf-8"))


def test_messages_can_be_searched_and_filtered(report, page):
    page.goto(report(messages=True).as_uri())
    for control, value, expected in [
        ("#search", "LEYOGAN victuals", ["0.60"]),
        ("#search", "nothing like it", []),
        ("#type", "water", ["0.60", "0.50", "0.20"]),
        ("#place", "Léogâne", ["0.60"]),
        ("#view", "urgent", ["0.90"]),
        ("#view", "unread", ["0.10"]),
    ]:
        choose = page.fill if control == "#search" else page.select_option
        choose(control, value)
        assert page.locator("#list .priority").all_inner_texts() == expected
        choose(control, "")


def test_the_page_loads_nothing_keeps_text_as_text_and_fits_a_phone(report, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    address = report([*ROWS, row("g", "x" * 500)], messages=True).as_uri()
    page.goto(address)
    assert requests == [address]
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_large_file_gives_a_small_page_that_says_what_it_left_out(report, page):
    text = "ማይ የለን " * 100
    rows = [row(str(n), f"{n} {text}", n / 4000, unread=n % 2 == 0) for n in range(4000)]
    path = report(rows, messages=True)
    assert path.stat().st_size < 5_000_000
    page.goto(path.as_uri())
    assert page.inner_text("#list .text").startswith("3999 ")
    left_out = re.search(r"Left out: ([\d,]+) of 4,000", page.inner_text("#messages"))[1]
    page.click("#more")
    listed = 4000 - int(left_out.replace(",", ""))
    assert page.inner_text("#found") == f"Showing 120 of {listed:,} distinct messages."


def test_a_long_text_is_shown_around_its_evidence(report, page):
    rows = [row("a", "mo " * 2000 + "dlo" + " mo" * 2000 + " manje", water=WATER, food=FOOD)]
    page.goto(report(rows, messages=True).as_uri())
    assert re.fullmatch(r"… [mo ]+dlo\S+[mo ]+… manjevictuals …", page.text_content("#list .text"))


@given(st.lists(st.integers(0, 11), max_size=60))
def test_the_shortlist_has_the_top_messages_with_exact_counts(numbers):
    shortlist = Shortlist(max_rows=3, max_bytes=10_000)
    for position, number in enumerate(numbers):
        shortlist.add(Result("id", f"text {number}", priority=number // 2), position)
    expected = sorted(Counter(numbers).items(), key=lambda item: -(item[0] // 2))[:3]
    found = [(json.loads(encoded)["pieces"], count) for encoded, count in shortlist.rows()]
    assert found == [([f"text {number}"], count) for number, count in expected]


@pytest.mark.parametrize(
    ("dates", "step", "steps", "shown"),
    [
        (["2024-03-04T09:30:00+03:00", "2024-03-05T08:00:00"], "hour", 24, 2),
        (["2024-03-04", "2024-03-05", "soon"], "day", 2, 2),
        (["2024-01-01", "2024-12-30"], "week", 53, 2),
        (["2020-01-31", "2024-01-01"], "month", 49, 2),
        (["1970-01-01", *["2024-03-04", "2024-03-09"] * 100], "day", 6, 200),
        (["0001-01-01", "9999-12-31"], "year", 100, 1),
    ],
)
def test_the_timeline_steps_fit_the_dates(dates, step, steps, shown):
    counts = Counts()
    for date in dates:
        counts.add(Result("id", date=date))
    timeline = build_timeline(counts.hours)
    assert (timeline.step, len(timeline.labels), sum(timeline.messages)) == (step, steps, shown)


@given(st.lists(st.tuples(st.floats(-90, 90), st.floats(-180, 180)), min_size=1, max_size=8))
def test_every_place_lands_on_the_plot(positions):
    places = [
        PlaceTally(Counter({("water",): 1}), name="Town", latitude=north, longitude=east)
        for north, east in positions
    ]
    plot = build_plot(places, positions)
    assert len(plot.circles) == len(places)
    assert all(0 < circle.x < plot.width and 0 < circle.y < plot.height for circle in plot.circles)


def test_the_command_reports_what_the_project_knows_of_its_model(cli, tmp_path, page):
    estimate = {"answers": 120, "precision": [0.62, 0.5, 0.7], "recall": [0.81, 0.7, 0.9]}
    (tmp_path / "model").mkdir()
    training = json.dumps({"training": {"coverage": 0.77, "estimate": estimate}})
    (tmp_path / "model" / "model.json").write_text(training, encoding="utf-8")
    (tmp_path / "sfdetect.toml").write_text('language = "hat"', encoding="utf-8")
    cli("-C", tmp_path, "report", save(tmp_path, ROWS))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#trust b").all_inner_texts() == ["62%", "81%", "77%", "1"]
    assert "50% to 70%" in page.inner_text(".caution")
    commands = page.locator("#trust code").all_inner_texts()
    assert [command[:19] for command in commands] == ["sfdetect -C FOLDER "] * 3


def test_rows_without_text_are_neither_messages_nor_unread(report, page):
    page.goto(report([*ROWS, row("TOTAL", " ", unread=True)], messages=True).as_uri())
    assert page.locator(".tiles dd").all_inner_texts() == ["6", "5", "1", "1"]
    assert "Left out" not in page.inner_text("#messages")


@pytest.mark.parametrize(("ids", "shown"), [("12", "row 1"), ("17", "id 1")])
def test_row_numbers_are_not_called_ids(report, page, ids, shown):
    page.goto(report([row(id, f"dlo {id}") for id in ids], messages=True).as_uri())
    assert page.inner_text("#list .about") == shown


def test_paper_has_every_place_and_a_phone_has_a_hint_and_legible_names(report, page):
    places = [{**PLACE, "id": str(n), "name": f"Town{n:02}"} for n in range(20)]
    types = dict.fromkeys(("water", "food", "shelter", "med"), WATER)
    page.goto(report([row("a", "dlo", place=place, **types) for place in places]).as_uri())
    last, hint = page.locator("th", has_text="Town19"), page.get_by_text("Swipe").first
    assert not last.is_visible() and not hint.is_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    assert hint.is_visible()
    assert page.locator(".plot .name:visible").first.bounding_box()["height"] >= 12
    page.emulate_media(media="print")
    assert last.evaluate("cell => cell.checkVisibility()")


def test_a_report_is_not_read_as_messages(report):
    with pytest.raises(InputError, match="a report that sfdetect wrote"):
        list(read_messages(report()))


def test_the_two_pages_have_different_names_and_need_no_project(cli, tmp_path):
    results = save(tmp_path, ROWS)
    cli("report", results)
    cli("report", results, "--messages")
    assert "Not measured" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Wilnerson" in (tmp_path / "report-confidential.html").read_text(encoding="utf-8")


def test_an_empty_file_gives_a_page_that_says_so(report):
    assert "No need or incident was found" in report([], messages=True).read_text(encoding="utf-8")


def test_compact_results_cannot_list_messages_and_inputs_are_not_overwritten(cli, tmp_path):
    results = save(tmp_path, [{"id": "1", "types": ["water"]}])
    assert "--compact" in cli("report", results, "--messages", fails=True).stderr
    assert ".html" in cli("report", results, "-o", results, fails=True).stderr
    cli("report", results)
    assert "could not be read" not in (tmp_path / "report.html").read_text(encoding="utf-8")
