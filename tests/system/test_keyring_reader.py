import os
import subprocess
import sys

BACK_END = """
from keyring.backend import KeyringBackend

class Chatty(KeyringBackend):
    priority, set_password = 1, None

    def get_password(self, service, name):
        print("unlocking")
        return f"{service}-{name}"
"""
READING = """
import sys
from nightshift_desktop.system.keyring_reader import read_password
print(read_password("nightshift", "deepseek").password, "keyring" in sys.modules)
"""


def test_a_password_is_read_without_loading_keyring(tmp_path):
    (tmp_path / "chatty.py").write_text(BACK_END)
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHON_KEYRING_BACKEND": "chatty.Chatty"}

    printed = subprocess.check_output([sys.executable, "-c", READING], env=environment, text=True)
    assert printed == "nightshift-deepseek False\n"
