from nightshift_desktop._compat.reporting import Reporting as Reporting
from nightshift_desktop.engine._review.reports import NoReport as NoReport
