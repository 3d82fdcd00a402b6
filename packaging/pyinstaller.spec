# The app, its command line and its agent in one folder:  pyinstaller packaging/pyinstaller.spec
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
ICONS = ROOT / "resources" / "icons"
sys.path.insert(0, str(ROOT))

from nightshift_desktop import __version__

# These are imported by name at run time, where PyInstaller cannot see it.
LATE_IMPORTS = [
    *collect_submodules("nightshift_desktop"),
    *collect_submodules("apprise"),
    *collect_submodules("holidays"),
    *collect_submodules("keyring.backends"),
    *collect_submodules("pygments.lexers"),
    "acp.connection",
    "_cffi_backend",  # by pygit2
    "alembic.context",  # by resources/migrations
    "alembic.op",
    "genai_prices.data",  # at the first model that no tariff prices
    "genai_prices.data_units",
    "tree_sitter_powershell",  # by the guard, at its first PowerShell command
]
# Libraries import these if they happen to be installed, as they are beside the tests.
UNUSED = ["hypothesis", "mypy", "pytest", "_pytest", "rich", "setuptools", "tkinter"]
# Nightshift draws only widgets, and its only images are PNG.
UNUSED_QT_PLUGINS = {"egldeviceintegrations", "generic", "imageformats", "networkinformation", "tls"}

analysis = Analysis(
    [str(ROOT / "nightshift_desktop" / "__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=LATE_IMPORTS,
    excludes=UNUSED,
    datas=[
        *(
            (str(file), str("nightshift_desktop" / file.parent.relative_to(ROOT)))
            for file in (ROOT / "resources").rglob("*")
            if file.is_file() and "__pycache__" not in file.parts
        ),
        # Apprise finds its services by listing their source files.
        *collect_data_files("apprise", include_py_files=True),
        *collect_data_files("tzdata"),
        *collect_data_files("holidays"),
        *copy_metadata("keyring"),
        *copy_metadata("genai-prices"),
        *copy_metadata("APScheduler"),
    ],
)
analysis.binaries = [one for one in analysis.binaries if not UNUSED_QT_PLUGINS & set(Path(one[0]).parts)]

# Added after the analysis, which would take the agent for a library, and strip or sign it. It carries
# its own payload, so it must be copied as it is.
agent = [
    (str(Path(folder, Path(file).name)), file, "DATA")
    for file, folder in collect_data_files("deepseek_harness_runtime", include_py_files=True)
]

archive = PYZ(analysis.pure)


def program(name, console):
    icon = {"win32": "nightshift.ico", "darwin": "nightshift.icns"}.get(sys.platform)
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon and str(ICONS / icon),
        upx=False,
    )


programs = [program("nightshift", console=True)]
if sys.platform != "linux":
    # There a program is made either for a terminal or for the desktop.
    programs.append(program("nightshiftw", console=False))

folder = COLLECT(*programs, analysis.binaries, analysis.datas, agent, name="nightshift", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Nightshift.app",
        icon=str(ICONS / "nightshift.icns"),
        bundle_identifier="app.nightshift.desktop",
        version=__version__,
        info_plist={"CFBundleExecutable": "nightshiftw", "LSUIElement": True, "LSBackgroundOnly": False},
    )
