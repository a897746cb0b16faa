"""Speed and memory of `lyra import`. See docs/benchmarks.md."""
