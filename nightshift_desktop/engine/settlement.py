from nightshift_desktop._compat.settlement import Settlement as Settlement
from nightshift_desktop._compat.settlement import as_brought_back as as_brought_back
from nightshift_desktop._compat.settlement import as_rolled_back as as_rolled_back
from nightshift_desktop._compat.settlement import claim as claim
from nightshift_desktop._compat.settlement import journal_ending as journal_ending
from nightshift_desktop._compat.settlement import run_at_rest as run_at_rest
from nightshift_desktop._compat.settlement import stop as stop
from nightshift_desktop.tasks._messages import ROLLED_BACK as ROLLED_BACK
