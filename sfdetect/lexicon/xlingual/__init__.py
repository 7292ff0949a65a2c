"""The `paper` preset's embeddings, in which both languages share one space."""
