"""Webhooks: telling an app's backend of turns, hands and results."""
