import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfdetect.text.private import MASK, mask_contacts


@pytest.mark.parametrize(
    "contact",
    [
        "37123456",
        "+1 (202) 555-0150",
        "(509)3712.34.56",
        "3 7 1 2 3 4 5 6",
        "3712 - 3456 / 3898 7654",
        "37,12,34,56",
        "3712\u00a034\n56",
        "\u0660\u0669\u0661\u0661 \u0662\u0663\u0664\u0665\u0666\u0667",
        "९८४१२३४५६७",
        "３７１２３４５６",
        "jan.pyè+1@example.org",
        "jan @ example . org",
        "jan@example. org",
        "jan(at)example(dot)org",
        "jan@example",
        "ሰላም@example.org",
    ],
)
def test_contacts_are_masked_whole(contact):
    assert mask_contacts(f"Rele {contact} souple") == f"Rele {MASK * len(contact)} souple"


@pytest.mark.parametrize(
    "text",
    ["Delmas 33, 250 moun", "12/01/2010 16:53", "2010-01-12", "1,500,000 moun", "vini @ 5h"],
)
def test_addresses_counts_and_dates_stay(text):
    assert mask_contacts(text) == text


@given(st.text("0123٤ -+.@a\n/") | st.text())
def test_offsets_hold(text):
    assert all(new in (old, MASK) for old, new in zip(text, mask_contacts(text), strict=True))
