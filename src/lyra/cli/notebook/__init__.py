"""`lyra project`, `lyra note` and `lyra ledger`."""
