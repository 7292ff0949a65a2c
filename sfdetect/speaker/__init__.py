"""Word sheets, message review and choosing what to ask a speaker."""
