"""All of Qt: the tray, the window and its pages."""
