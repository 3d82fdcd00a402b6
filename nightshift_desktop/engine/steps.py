from nightshift_desktop._compat.runs import open_run as open_run
from nightshift_desktop._compat.runs import preflight_folder as preflight_folder
from nightshift_desktop._compat.runs import take_step as take_step
from nightshift_desktop.engine._review.runs import StepResult as StepResult
