"""The addresses for notices, in the settings."""

import pytest

from tests.support.phone import SECRET, Phone


@pytest.mark.slow
def test_an_address_is_added_tested_and_removed(stored_keys, desk):
    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(3)
    with Phone() as phone:
        desk.field("Address for notices").setText(phone.url)
        desk.press("Add")
        desk.press("Send a test")
        desk.reads("The last notice was sent.")
    assert len(phone.notices) == 1 and SECRET in str(stored_keys)
    desk.press("Remove")
    desk.until(lambda: not stored_keys)
