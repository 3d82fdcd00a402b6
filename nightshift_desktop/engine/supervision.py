from nightshift_desktop._compat.attempt import Supervision as Supervision
from nightshift_desktop.engine._attempt.tools import REPEATS_ALLOWED as REPEATS_ALLOWED
