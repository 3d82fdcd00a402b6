"""Looking at work and undoing it, the savings reports, and the contract outside the queue."""
