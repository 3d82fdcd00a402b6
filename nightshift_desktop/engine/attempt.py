from nightshift_desktop._compat.attempt import Attempt as Attempt
from nightshift_desktop.engine._attempt.agent_process import HELLO_LIMIT_S as HELLO_LIMIT_S
from nightshift_desktop.engine._attempt.runner import INTERRUPT_LIMIT_S as INTERRUPT_LIMIT_S
