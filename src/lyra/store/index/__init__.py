"""What recall searches: items, their vectors, and the reads over both."""
