"""The parts of bench/calibration.py. Each has a `measure` that prints a table and says whether it met its limits."""
