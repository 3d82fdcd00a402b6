def test_a_setting_in_seconds_is_also_said_in_words(desk):
    desk.window.show_settings()
    desk.page.tabs.setCurrentIndex(2)
    desk.reads("4 hours")
    desk.field("Time limit per task, in seconds").setText("5400")
    desk.reads("1 hour 30 minutes")
