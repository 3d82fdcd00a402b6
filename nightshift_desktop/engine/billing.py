from nightshift_desktop._compat.runtime import Billing as Billing
