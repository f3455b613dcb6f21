"""Finding one source's matches in another, whatever each calls the clubs."""
