"""Types that a user adds from a few examples, beside those that the network was trained on."""

from sfdetect.fewshot.new_types.stage import add_type, list_types, remove_type

__all__ = ["add_type", "list_types", "remove_type"]
