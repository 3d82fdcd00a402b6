import ast
import runpy
import shutil
from pathlib import Path
from string import Formatter
from xml.etree import ElementTree

from tests.support.app import cli

ROOT = Path(__file__).parents[2]
TOOL = runpy.run_path(str(ROOT / "packaging/update_translations.py"))


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


def test_nothing_is_untranslated(tmp_path):
    TOOL["update"](fresh := shutil.copy(TOOL["CATALOG"], tmp_path))
    messages = {
        one.findtext("source"): one.find("translation") for one in ElementTree.parse(fresh).iter("message")
    }
    assert [source for source, zh in messages.items() if not zh.text or zh.get("type")] == []
    assert [source for source, zh in messages.items() if fields(source) != fields(zh.text)] == []

    trees = (ast.parse(file.read_bytes()) for file in (ROOT / "nightshift_desktop").rglob("*.py"))
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
    marked = {getattr(call.args[0], "value", call) for call in calls if getattr(call.func, "id", "") == "tr"}
    assert marked == set(messages)


def test_commands_and_reports_follow_the_language(app, config):
    config.set("language", "zh")
    app.run("true", agent="shell")
    assert "低谷时段" in cli("status").stdout
    assert "节省了" in cli("report", "--format", "html").stdout
