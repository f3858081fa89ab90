"""The one streaming reader behind every INPUT."""
