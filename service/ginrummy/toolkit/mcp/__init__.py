"""Tools with which a language model plays, by the Model Context Protocol."""
