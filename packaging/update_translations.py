"""Collects every tr("…") into resources/translations/zh.ts with Qt's lupdate. Qt Linguist can edit it."""

import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CATALOG = ROOT / "resources" / "translations" / "zh.ts"


def update(catalog: Path = CATALOG) -> None:
    lupdate = Path(sysconfig.get_path("scripts"), "pyside6-lupdate")
    sources = ["-extensions", "py", ROOT / "nightshift_desktop"]
    options = ["-locations", "none", "-no-obsolete", "-sort-messages", "-target-language", "zh_CN"]
    subprocess.run([lupdate, *sources, *options, "-ts", catalog], check=True)


if __name__ == "__main__":
    update()
