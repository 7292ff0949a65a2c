"""Predictions, in each format that they can be written in."""

from sfdetect.formats.outputs.json_lines import json_rows
from sfdetect.formats.outputs.opening import Output, open_output, output_format

__all__ = ["Output", "json_rows", "open_output", "output_format"]
