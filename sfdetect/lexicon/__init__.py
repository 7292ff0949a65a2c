"""The dictionary, look-up of inflected and misspelled words, and embeddings."""
