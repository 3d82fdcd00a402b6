"""An address in words, for the terminal and the window."""

from nightshift_desktop.api_types import AddressView
from nightshift_desktop.text.language import tr


def address_in_words(address: AddressView) -> str:
    """Its service, where it is kept, and how its last notice fared."""
    place = tr("in the keyring") if address["source"] == "keyring" else "NIGHTSHIFT_NOTIFY"
    return "  ·  ".join(filter(None, [address["service"], place, address["reason"]]))
