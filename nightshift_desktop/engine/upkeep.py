from nightshift_desktop._compat.settlement import prune as prune
from nightshift_desktop._compat.settlement import recover as recover
from nightshift_desktop._compat.settlement import recover_if_abandoned as recover_if_abandoned
from nightshift_desktop.engine._maintenance.instance import claim_home as claim_home
