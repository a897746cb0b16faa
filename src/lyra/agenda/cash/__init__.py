"""A live poker session, kept in the poker ledger."""
