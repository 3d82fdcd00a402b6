from nightshift_desktop.sandbox.words import denied_in_words


def test_a_refused_port_is_called_one():
    task = {"denied": ["docs.test", "5432"], "deniedPaths": ["/data/shop.db"]}
    assert denied_in_words(task) == "The sandbox refused: docs.test, local port 5432, /data/shop.db"
