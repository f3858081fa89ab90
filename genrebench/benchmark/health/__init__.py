"""The health check: can a benchmark's labels and scores be trusted?"""
