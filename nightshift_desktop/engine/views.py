from nightshift_desktop._compat.views import Views as Views
from nightshift_desktop._compat.views import open_run_json as open_run_json
from nightshift_desktop._compat.views import tariff_json as tariff_json
from nightshift_desktop.engine._views.others import held_json as held_json
from nightshift_desktop.engine._views.others import report_json as report_json
from nightshift_desktop.engine._views.overview import HISTORY_SHOWN as HISTORY_SHOWN
from nightshift_desktop.engine._views.values import money_of as money_of
from nightshift_desktop.engine._views.values import ms as ms
