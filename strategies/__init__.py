"""Built-in rules that pick bets and size them."""
