"""Work that outlasts a transaction: jobs, their workers, locks and live events."""
