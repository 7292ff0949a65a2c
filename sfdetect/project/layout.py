"""The project's files that several stages know by name."""

INTERNAL = ".sfdetect"
MODEL = "model"
PREDICTIONS = "predictions.jsonl"
SPEAKER_ANSWERS = "speaker/answers.sqlite"
SPEAKER_WORDS = "speaker/words.tsv"
