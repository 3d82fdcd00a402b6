from nightshift_desktop._compat.queue import Situation as Situation
from nightshift_desktop._compat.queue import daily_budget_spent as daily_budget_spent
from nightshift_desktop._compat.queue import stopped_with_queue as stopped_with_queue
from nightshift_desktop.tasks._days import midnight as midnight
from nightshift_desktop.tasks._eligibility import may_pay_peak as may_pay_peak
from nightshift_desktop.tasks._waits import Wait as Wait
from nightshift_desktop.tasks._waits import WaitsFor as For  # noqa: F401
