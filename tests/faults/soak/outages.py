"""A provider that comes and goes."""

import time

from nightshift_desktop.demo.provider import ErrorReply
from tests.faults.soak.actor import Actor


class Outages(Actor):
    longest_rest_s = 40

    def __init__(self, seed, provider):
        super().__init__(seed)
        self.provider = provider
        self.unplugged = []

    def habits(self):
        return [self.refuse, self.vanish]

    def refuse(self):
        self.provider.error_reply = ErrorReply(self.chance.choice([429, 500, 503]))
        self._last_a_while()
        self.provider.error_reply = None

    def vanish(self):
        start = time.time()
        self.provider.unplug()
        self._last_a_while()
        self.provider.plug_in()
        self.unplugged.append((start, time.time()))

    def _last_a_while(self):
        self.leaving.wait(self.chance.uniform(0.5, 4))
