from nightshift_desktop._compat.runtime import Admission as Admission
from nightshift_desktop.engine._providers.admission import DECISIONS_KEPT as DECISIONS_KEPT
