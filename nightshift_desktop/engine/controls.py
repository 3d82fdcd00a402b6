from nightshift_desktop._compat.queue import Controls as Controls
