"""The language of `where`: text into a tree, the tree checked, and its value over arrays. Nothing is run as code."""
