"""The tray icon, and what it shows without the window: its menu, confirmations and notifications."""
