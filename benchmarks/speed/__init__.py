"""Speed and memory of recall in a large store. See docs/benchmarks.md."""
