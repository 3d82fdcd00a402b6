from nightshift_desktop._compat.runs import checkup as checkup
