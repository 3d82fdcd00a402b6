from nightshift_desktop._compat.runs import close_run as close_run
from nightshift_desktop._compat.runs import close_runs_around as close_runs_around
from nightshift_desktop._compat.runs import open_run_at as open_run_at
from nightshift_desktop._compat.runs import open_runs as open_runs
from nightshift_desktop._compat.runs import save_run as save_run
from nightshift_desktop.engine._workspaces.folder_runs import end_killed_step as end_killed_step
from nightshift_desktop.engine._workspaces.folder_runs import new_run as new_run
from nightshift_desktop.engine._workspaces.folder_runs import record_spend as record_spend
