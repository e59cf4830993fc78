"""What a page says of itself: its title and credits, where it leads, and if it is junk."""
