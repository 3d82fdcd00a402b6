from nightshift_desktop._compat.queue import Drain as Drain
from nightshift_desktop.engine._queue.dispatcher import Outlook as Outlook
from nightshift_desktop.engine._queue.quiet import LONGEST_WAIT_FOR_QUIET_S as LONGEST_WAIT_FOR_QUIET_S
