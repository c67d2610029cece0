"""The error rates that the docs quote: 1,000 simulated test sets of 300 rows in 60 units."""

import pytest

from simulation import FAMILIES, RARE, SCALED, calibration

CASES = {**FAMILIES, **RARE, **SCALED}


@pytest.mark.parametrize("family", CASES)
def test_error_rates(report, family):
    false_alarms, coverage = calibration(*CASES[family], repeats=1000, resamples=1000)
    report(family, f"false positives {false_alarms:.1%}, coverage {coverage:.1%}", "5%, 95%")
