"""Opening a table, and getting a seat at one."""
