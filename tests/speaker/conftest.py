import pytest

from sfdetect.project import SETTINGS_FILE, Project
from sfdetect.project.settings import write_settings


@pytest.fixture
def project(tmp_path):
    """An untrained project, which is enough to take answers."""
    files = {
        "messages.csv": "id,text\n"
        "007,Nou pa gen dlo pou bwè depi twa jou.\n"
        "008,Nou pa gen ni dlo ni manje.\n"
        '009,"Mèsi anpil, bon jounen."\n'
        '010,"Gen de moun blese, nou bezwen yon doktè."\n'
        "011,ማይ የብልናን ሓግዙና\n",
        "dictionary.tsv": "english\that\nwater\tdlo\nfood\tmanje\nfire\tkay\n",
        "english.csv": "text,types\nwe are thirsty,water\nwe are hungry,food\nwe are hurt,med\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    settings = {"dictionaries": ["dictionary.tsv"], "texts": ["messages.csv"]}
    write_settings(
        tmp_path / SETTINGS_FILE, {"language": "hat", "english": "english.csv"} | settings
    )
    return Project(tmp_path)
