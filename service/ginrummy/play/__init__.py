"""Use cases: load a table, authorise, apply, let bots answer, commit. No HTTP here."""
