"""What the route part weighs: its rules, what ratings taught, A/B tests, and who may speak."""
