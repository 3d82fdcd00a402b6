import shutil
import subprocess
import sys

from nightshift_desktop.store.database import Database

QUITS_WHILE_READING = """
import gc
import sys
from pathlib import Path
from nightshift_desktop.store.database import Database

database = Database(Path(sys.argv[1]))
database.set_mark("last", "written")
with database.reading():
    database.close()

# The app's objects are frozen, so Python's own exit closes nothing.
gc.freeze()
"""


def test_the_file_alone_holds_everything_after_a_quit_in_the_middle_of_a_read(tmp_path):
    path = tmp_path / "nightshift.db"
    subprocess.run([sys.executable, "-c", QUITS_WHILE_READING, path], check=True)
    assert list(tmp_path.glob("*-wal")) == []

    copy = Database(shutil.copy(path, tmp_path / "copy.db"))
    assert copy.mark("last") == "written"
    copy.close()
