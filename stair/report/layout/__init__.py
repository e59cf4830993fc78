"""From a book to what the templates see: markup, links, pictures and wording."""
