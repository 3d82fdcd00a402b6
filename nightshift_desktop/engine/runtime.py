from nightshift_desktop._compat.runtime import Runtime as Runtime
from nightshift_desktop.engine._running import QUIT_LIMIT_S as QUIT_LIMIT_S
