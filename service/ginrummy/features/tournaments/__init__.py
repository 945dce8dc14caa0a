"""Swiss and knockout tournaments, same-deals contests and the daily deal."""
