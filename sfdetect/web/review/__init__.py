"""The page on which a speaker answers questions."""
