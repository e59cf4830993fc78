"""The lines of the main content as the typed blocks of a document."""
