"""The formats' shares of the web, in percent of WebOrganizer's tokens (Wettig et al. 2025)."""

FORMAT_SHARES = {
    "personal_blog": 22.9, "product_page": 11.5, "news_article": 9.0, "comment_section": 8.3,
    "content_listing": 7.9, "nonfiction_writing": 6.6, "knowledge_article": 3.6, "tutorial": 3.6,
    "organisation_news": 3.4, "listicle": 3.1, "academic_writing": 2.7, "transcript": 2.5, "spam": 2.2,
    "structured_data": 2.1, "creative_writing": 1.9, "user_review": 1.9, "about_organisation": 1.7,
    "about_person": 1.1, "truncated": 0.9, "qa_forum": 0.8, "customer_support": 0.8, "legal_notice": 0.6,
    "documentation": 0.6, "faq": 0.4,
}  # fmt: skip
