"""Where a crawl's seeds and tags come from."""
