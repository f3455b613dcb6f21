"""From the rows of all files to one list of matches with usable prices."""
