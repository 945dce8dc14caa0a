"""Fitting every set of weights that the bots ship with: `make train`."""
