"""What the pages need to take in, separate and play a visitor's own sound."""
