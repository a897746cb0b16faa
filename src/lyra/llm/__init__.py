"""Language models and embedders, behind narrow protocols."""
