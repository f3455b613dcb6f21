"""Work kept on disk, under keys that change with the code that did it."""
