from nightshift_desktop._compat.attempt import Turns as Turns
