"""The review of a finished game: what each move cost, and what luck gave."""
