import zipfile

import pytest
import xlsxwriter

from sfdetect.errors import InputError
from sfdetect.formats.gazetteers import Entry, check_country, read_gazetteer
from sfdetect.places.finder import PlaceFinder
from sfdetect.places.stage import ensure_places
from sfdetect.project import Project


def dump_row(id, name, others="", feature="P\tPPL", latitude="18.5"):
    return f"{id}\t{name}\t\t{others}\t{latitude}\t-72.6\t{feature}\tHT\t\t\t\t\t\t900\t\t\t\t\n"


DUMP = (
    dump_row(1, "Léogâne", 'Leyogàn,LGN,lywgan,"Yaguana')
    + dump_row(2, "Rivière Grise", feature="H\tSTM")
    + dump_row(3, "Haiti", feature="A\tPCLI")
)


def project_with(folder, setting):
    (folder / "words.tsv").write_text("in\tnan\nwater\tdlo\n", encoding="utf-8")
    (folder / "text.csv").write_text("id,text\n1,Nou bezwen dlo\n", encoding="utf-8")
    inputs = 'language = "hat"\ndictionaries = ["words.tsv"]\ntexts = ["text.csv"]\n'
    (folder / "sfdetect.toml").write_text(inputs + setting, encoding="utf-8")
    return Project(folder)


def test_a_dump_gives_its_settlements_zipped_or_not(tmp_path):
    (tmp_path / "HT.txt").write_text(DUMP, encoding="utf-8-sig", newline="\r\n")
    with zipfile.ZipFile(tmp_path / "HT.zip", "w") as archive:
        archive.writestr("readme.txt", "About")
        archive.writestr("HT.txt", DUMP)
    expected = [Entry("1", "Léogâne", ["Leyogàn", '"Yaguana'], 18.5, -72.6, 900)]
    assert read_gazetteer(tmp_path / "HT.txt") == read_gazetteer(tmp_path / "HT.zip") == expected


def test_an_ocha_workbook_gives_each_unit_once(tmp_path):
    sheets = {
        "Notes": [["About these boundaries"]],
        "ADM1": [["ADM1_EN", "ADM1_FR", "ADM1_PCODE"], ["West", "Ouest", "HT01"]],
        "ADM3": [
            [
                "adm3_name",
                "adm3_pcode",
                "adm2_name",
                "adm2_pcode",
                "adm1_name",
                "adm1_pcode",
                "center_lat",
                "center_lon",
            ],
            ["#adm3+name", "#adm3+code", "#adm2+name", "#adm2+code", "", "", "", ""],
            ["Léogâne", "HT0121-01", "Leogane", "HT0121", "West", "HT01", 18.5, "-72,6"],
        ],
    }
    with xlsxwriter.Workbook(tmp_path / "admin.xlsx") as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    assert read_gazetteer(tmp_path / "admin.xlsx") == [
        Entry("HT01", "West", ["Ouest"]),
        Entry("HT0121", "Leogane", [], 18.5, -72.6),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("HT.txt", DUMP + "4\tJacmel\n", "line 4 has 2 columns"),
        ("HT.txt", dump_row(1, "Jacmel", latitude="185"), "line 1: '185' is no coordinate"),
        ("HT.txt", dump_row(2, "Rivière Grise", feature="H\tSTM"), "lists no places"),
        ("HT.zip", "PK\x03\x04 cut short", "damaged"),
        ("places.csv", "id,text\n1,dlo\n", "no column of place names"),
    ],
)
def test_bad_gazetteers_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_gazetteer(tmp_path / name)


@pytest.mark.parametrize("missing", ["", "NA", "NaN", "#N/A", "-", "NULL"])
def test_a_place_may_lack_its_coordinates(tmp_path, missing):
    (tmp_path / "g.csv").write_text(f"name,lat,lon\nMilo,{missing},{missing}\n", encoding="utf-8")
    assert read_gazetteer(tmp_path / "g.csv") == [Entry("Milo", "Milo")]


@pytest.mark.parametrize(
    "cell", ["12345", "12,345", "12.345", "12 345", "12345.678", "12,345.6789"]
)
def test_a_population_in_any_spelling(tmp_path, cell):
    (tmp_path / "g.csv").write_text(f"name;population\nMilo;{cell}\n", encoding="utf-8")
    assert read_gazetteer(tmp_path / "g.csv")[0].population == 12_345


def test_distant_namesakes_without_ids_stay_two_places(tmp_path):
    towns = "name,lat,lon\nBellevue,18.2,-72.5\nBellevue,19.7,-72.2\nJacmel,18.2,-72.5\n"
    (tmp_path / "towns.csv").write_text(towns, encoding="utf-8")
    finder = PlaceFinder.load(ensure_places(project_with(tmp_path, 'gazetteer = "towns.csv"')))
    assert finder.find("nou nan Jacmel").id == "Jacmel"
    assert finder.find("nou nan Bellevue") is None


def test_countries_go_by_code_or_name():
    assert {check_country(code) for code in ("ht", "HTI", " Haïti")} == {"HT"}
    with pytest.raises(InputError, match="not a country"):
        check_country("XX")


def test_a_project_without_places_has_no_table(tmp_path):
    assert ensure_places(project_with(tmp_path, "")) is None


def test_a_country_gives_ids_and_coordinates(tmp_path):
    table = ensure_places(project_with(tmp_path, 'country = "HT"'))
    place = PlaceFinder.load(table).find("Nou nan Leyogàn")
    assert (place.name, place.id.isdigit()) == ("Léogâne", True)
    assert (place.latitude, place.longitude) == pytest.approx((18.5, -72.6), abs=0.1)


def test_edits_to_the_table_are_kept_and_checked(tmp_path):
    (tmp_path / "towns.csv").write_text("Name,Lat,Lon\nJacmel,18.2,-72.5\n", encoding="utf-8")
    project = project_with(tmp_path, 'gazetteer = "towns.csv"')
    table = ensure_places(project)
    built = table.read_text(encoding="utf-8")
    table.write_text(built + "Name\tKan Mesi\nword\tjakmel\n", encoding="utf-8")
    finder = PlaceFinder.load(ensure_places(project))
    assert finder.find("nou kan mesi").name == "Kan Mesi"
    assert finder.find("Jacmel") and not finder.find("jakmel")

    for added, cause in (("town\tMilo\n", "kind 'town'"), ("format\t2\n", "newer sfdetect")):
        table.write_text(built + added, encoding="utf-8")
        with pytest.raises(InputError, match=cause):
            PlaceFinder.load(table)
