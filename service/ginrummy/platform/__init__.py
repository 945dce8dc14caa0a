"""What every feature stands on: HTTP, Redis, jobs, settings, logs. It knows no feature."""
