from nightshift_desktop._compat.credentials import account as account
from nightshift_desktop._compat.credentials import delete_key as delete_key
from nightshift_desktop._compat.credentials import end_first_run as end_first_run
from nightshift_desktop._compat.credentials import is_first_run as is_first_run
from nightshift_desktop._compat.credentials import key_status as key_status
from nightshift_desktop._compat.credentials import set_key as set_key
from nightshift_desktop.engine._providers.keys import KeyStatus as KeyStatus
