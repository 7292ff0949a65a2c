"""The project's files that several stages know by name."""

INTERNAL = ".sfdetect"
MODEL = "model"
MODEL_FILE = "model.json"
PREDICTIONS = "predictions.jsonl"
WORKBOOK = "predictions.xlsx"
SPEAKER_ANSWERS = "speaker/answers.sqlite"
SPEAKER_WORDS = "speaker/words.tsv"
