"""Which lines of a page are its main content."""
