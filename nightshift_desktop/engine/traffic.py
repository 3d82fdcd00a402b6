from nightshift_desktop._compat.attempt import (
    REPLIES_WITHOUT_USAGE_ALLOWED as REPLIES_WITHOUT_USAGE_ALLOWED,
)
from nightshift_desktop._compat.attempt import Traffic as Traffic
from nightshift_desktop.engine._attempt.requests import FAILURES_LEFT_TO_AGENT as FAILURES_LEFT_TO_AGENT
from nightshift_desktop.engine._attempt.requests import (
    RETRY_AFTER_LEFT_TO_AGENT_S as RETRY_AFTER_LEFT_TO_AGENT_S,
)
