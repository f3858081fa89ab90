"""What a corpus is made of: genre shares, corrected for how a model errs."""
