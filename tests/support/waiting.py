import time


def eventually(condition, within_s=90):
    """The first true value of `condition`."""
    deadline = time.monotonic() + within_s
    pause_s = 0.02
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting for {condition.__code__}"
        time.sleep(pause_s)
        # Asking takes the processor from what is awaited.
        pause_s = min(1.1 * pause_s, 0.12)
    return value
