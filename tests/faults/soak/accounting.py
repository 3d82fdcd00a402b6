"""Pairs each request that the provider received with its ledger row, and explains every other row."""

from collections import Counter, defaultdict

from tests.support.waiting import eventually

# The provider is a thread of the test, and may read a request some time after its sender has died.
_READING_LAG_S = 5


def account_for_every_row(app, provider, kills, unplugged):
    """Gives the number of rows of each kind.

    `kills` are the times at which the app was dead, and `unplugged` the periods without a provider.
    """
    rows = eventually(lambda: all(row["ended_at"] for row in app.ledger()) and app.ledger())
    eventually(lambda: _requests_in_reports(app) == len(rows))
    for row in rows:
        # Recovery closes a row with the time at which it was opened.
        row["was_abandoned"] = row["ended_at"] == row["started_at"]
        if row["was_abandoned"]:
            row["ended_at"] = min(moment for moment in kills if moment > row["started_at"])
    received = _pair(rows, provider.log)
    assert len(received) == len(provider.log), [one for one in provider.log if one not in received.values()]
    kinds = Counter(_kind_of(row, received.get(row["id"]), unplugged) for row in rows)
    assert not [kind for kind in kinds if kind.startswith("unexplained")], kinds
    return kinds


def _kind_of(row, request, unplugged):
    met_outage = any(start <= row["ended_at"] and row["started_at"] <= end for start, end in unplugged)
    if request and row["cost"] is not None:
        assert row["output"] == (request.usage.output if request.usage else 0), row
        return "received and answered"
    if request:
        return "received, unknown cost: " + ("the app was killed" if row["was_abandoned"] else "cut off")
    if row["was_abandoned"] and row["cost"] is None:
        return "not received, unknown cost: the app was killed as it sent"
    if met_outage and row["status"] is None and row["cost"] == 0:
        return "not received, no cost: the provider's port was closed"
    if met_outage and row["cost"] is None:
        return "not received, unknown cost: the provider closed the connection as it was sent"
    return f"unexplained: {row}"


def _pair(rows, requests):
    """Each row's request, by the row's id. Rows with an answer choose first, and never lose theirs."""
    by_model = defaultdict(list)
    for request in requests:
        by_model[request.model].append(request)
    owners = {}

    def find_request(row, tried):
        for request in by_model[row["model"]]:
            if _could_be(row, request) and id(request) not in tried:
                tried.add(id(request))
                if id(request) not in owners or find_request(owners[id(request)][0], tried):
                    owners[id(request)] = (row, request)
                    return True
        return False

    for row in sorted(rows, key=lambda row: row["cost"] is None):
        find_request(row, set())
    return {row["id"]: request for row, request in owners.values()}


def _could_be(row, request):
    if row["cost"] is None:
        return row["started_at"] <= request.at <= row["ended_at"] + _READING_LAG_S
    return row["started_at"] <= request.at <= row["ended_at"] and row["status"] == request.status


def _requests_in_reports(app):
    app.get("report")
    return sum(one["requests"] + one["outside"]["requests"] for one in app.get("reports")["reports"])
