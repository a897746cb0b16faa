"""How hard the generated tests try. `PYTEST_EFFORT=30` makes a long run of them."""

import os

import hypothesis

EFFORT = int(os.environ.get("PYTEST_EFFORT", 1))


def examples(quick):
    """Seeded, unless the run is a long one."""
    return hypothesis.settings(
        max_examples=quick * EFFORT,
        derandomize=EFFORT == 1,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
