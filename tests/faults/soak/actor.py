"""Somebody who does things at random, on a thread, while the app is killed around them."""

import random
import threading
import traceback
from contextlib import contextmanager, suppress
from http.client import HTTPException
from json import JSONDecodeError

CUT_OFF = (OSError, HTTPException, JSONDecodeError)


class Failures(list):
    """Collects what went wrong, so that one failure does not end a long run."""

    @contextmanager
    def collected(self):
        try:
            yield
        except Exception:
            failure = traceback.format_exc(limit=-3)
            if failure not in self:
                self.append(failure)
                print(failure, flush=True)


class Actor(threading.Thread):
    longest_rest_s = 0.2

    def __init__(self, seed):
        super().__init__(daemon=True)
        self.chance = random.Random(seed)
        self.serial = 0
        self.leaving = threading.Event()
        self.failures = Failures()

    def habits(self):
        raise NotImplementedError

    def run(self):
        while not self.leaving.wait(self.chance.uniform(0, self.longest_rest_s)):
            self.serial += 1
            with self.failures.collected(), suppress(*CUT_OFF):
                self.chance.choice(self.habits())()

    def leave(self):
        self.leaving.set()
        self.join()
