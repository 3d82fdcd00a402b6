import json

from nightshift_desktop.snapshots import patch
from tests.snapshots.folders import attempt, changed, linux_only, write


def test_text_is_compared_and_the_rest_summarised(history, folder):
    write(folder, {"text": "one\ntwo\n", "gone": "bye\n", "image": b"\0a"})
    with attempt(history):
        write(folder, {"text": "one\n二\n", "image": b"\0bc", "huge": "x\n" * 600_000, "blank": ""})
        (folder / "gone").unlink()
        (folder / "empty").mkdir()
    text = history.patch()
    assert "--- a/text\n+++ b/text\n@@ -1,2 +1,2 @@\n one\n-two\n+二\n" in text
    assert "--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\n" in text
    assert "Binary file: 2 → 3 bytes." in text
    assert "Large file: 0 → 1200000 bytes." in text
    assert changed(history)["empty"] == changed(history)["blank"] == "added"


def test_the_size_is_bounded(history, folder):
    with attempt(history):
        write(folder, {str(name): ("x" * 99 + "\n") * 2000 for name in range(15)})
    text = history.patch()
    assert len(text) < patch.MAX_PATCH_CHARACTERS + 100
    assert text.endswith("changes not shown: 6\n")


@linux_only
def test_odd_names_and_bytes_stay_plain_text(history, folder):
    with attempt(history):
        write(folder, {"\udcff\n名": b"\xff\x1b[2Ja\rb\n"})
    assert "+++ b/\\xff\\n名\n@@ -0,0 +1 @@\n+\ufffd␛[2Ja␍b\n" in history.patch()
    json.dumps([history.changes()[0].to_json(), history.rollback().to_json()], ensure_ascii=False).encode()
