"""Which passages go in the book, and in what order."""
