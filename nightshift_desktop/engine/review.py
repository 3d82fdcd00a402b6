from nightshift_desktop._compat.runs import Review as Review
from nightshift_desktop._compat.runs import verdict_on as verdict_on
