from nightshift_desktop._compat.runs import clear_for_start as clear_for_start
from nightshift_desktop._compat.runs import preflight_task as preflight_task
from nightshift_desktop._compat.runs import run_preflight as run_preflight
from nightshift_desktop.engine._checks.findings import check_agent as check_agent
from nightshift_desktop.engine._checks.findings import check_key as check_key
