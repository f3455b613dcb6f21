"""What plugin authors subclass, and how their plugins are found."""
