"""The archive: finished games as files, so that history does not fill Redis."""
