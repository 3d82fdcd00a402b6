"""Somebody who does things at random, on a thread, while the app is killed around them."""

import random
import threading
from contextlib import suppress
from http.client import HTTPException

CUT_OFF = (OSError, HTTPException, ValueError)


class Actor(threading.Thread):
    longest_rest_s = 0.2

    def __init__(self, seed):
        super().__init__(daemon=True)
        self.chance = random.Random(seed)
        self.serial = 0
        self.leaving = threading.Event()
        self.failure = None

    def habits(self):
        raise NotImplementedError

    def run(self):
        try:
            while not self.leaving.wait(self.chance.uniform(0, self.longest_rest_s)):
                self.serial += 1
                with suppress(*CUT_OFF):
                    self.chance.choice(self.habits())()
        except Exception as error:
            self.failure = error

    def raise_failure(self):
        if self.failure:
            raise self.failure

    def leave(self):
        self.leaving.set()
        self.join()
