"""One folder for each feature. `feature.py` says what a feature declares."""
