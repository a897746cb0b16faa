"""Lyra under load: a real `lyra serve` and a scripted model, on loopback."""
