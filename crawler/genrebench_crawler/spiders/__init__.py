"""The spiders. `runner` starts them, and so does `scrapy crawl` in the crawler folder."""
