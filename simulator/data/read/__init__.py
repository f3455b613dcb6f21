"""From the bytes of files to their matches, row by row."""
