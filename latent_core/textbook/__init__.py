"""The algorithms as the lessons derive them: a few lines each, keeping every iterate."""
