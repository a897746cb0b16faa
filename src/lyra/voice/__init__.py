"""Training a small model to be her mouth. Only `training` and what it uses need PyTorch."""
