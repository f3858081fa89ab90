"""Reading inputs, writing outputs, and the crawl store."""
