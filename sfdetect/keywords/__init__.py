"""Keyword mining, translation, spotting and bootstrapping."""
