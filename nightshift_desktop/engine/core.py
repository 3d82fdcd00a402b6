from nightshift_desktop._compat.core import Core as Core
from nightshift_desktop._compat.core import Live as Live
from nightshift_desktop.engine._base.problems import log as log
from nightshift_desktop.engine._queue.pause import QUEUE_PAUSED_AT as QUEUE_PAUSED_AT
from nightshift_desktop.engine._queue.quiet import Quiet as Quiet
