"""Players: signing in, their games and inbox, their statistics, and erasing them."""
