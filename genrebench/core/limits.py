"""The stated limits. An item past one is refused, and the rest of the work goes on."""

MAX_PAGE_BYTES = 20 * 2**20
MAX_ROW_BYTES = 8 * MAX_PAGE_BYTES  # room for the largest page with every character escaped
MAX_UNCLOSED_TAGS = 10_000  # lexbor's time grows with the square of the nesting depth
MAX_REOPENED_TAGS = 500_000  # unclosed <b>, <font> and the like, times the blocks that follow them
MAX_PAGE_SECONDS = 30
MAX_ENCODER_SECONDS = 3600  # for a batch of pages, where a pretrained encoder reads them
MAX_DECOMPRESSION_RATIO = 1_000
MAX_SITEMAP_BYTES = 100 * 2**20  # twice what sitemaps.org allows
MAX_REDIRECTS = 20
MAX_EXPLAINED_CHARS = 2_000_000  # of one text in `analyze explain`, which parses every sentence
MAX_EXPLAINED_SECONDS = 600
MAX_URL_LENGTH = 2083
MAX_RECIPE_BYTES = 4 * 2**20
MAX_LIST_BYTES = 2**30  # of a list or dump that is downloaded
