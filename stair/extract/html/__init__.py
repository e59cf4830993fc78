"""An HTML page as a tree, and then as boxes and lines of text."""
