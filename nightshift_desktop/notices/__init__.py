"""Notices to a phone or a chat, through Apprise. Its URLs are secrets, and appear in no message or log."""
