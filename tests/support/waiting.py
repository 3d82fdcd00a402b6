import time


def eventually(condition, within_s=90):
    """The first true value of `condition`."""
    deadline = time.monotonic() + within_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting for {condition.__code__}"
        time.sleep(0.03)
    return value
