"""A copy of the graph in Neo4j. SQL is the truth, and nothing is read back from the copy."""
