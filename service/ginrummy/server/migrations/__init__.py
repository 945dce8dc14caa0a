"""Numbered migrations, which bring an older store up to this release's schema."""
