"""Stands in for a kill, in the test's own process."""


class Killed(BaseException):
    pass


def dying_after(monkeypatch, owner, name):
    act = getattr(owner, name)

    def dying(*arguments, **options):
        act(*arguments, **options)
        raise Killed

    monkeypatch.setattr(owner, name, dying)
