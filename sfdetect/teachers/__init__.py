"""Pretrained encoders fine-tuned on English, and how far to trust each."""
