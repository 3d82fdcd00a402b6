from nightshift_desktop._compat.attempt import Watch as Watch
