"""The page in the browser that `label` and `audit` share."""
