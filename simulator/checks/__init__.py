"""Checks on plugins and scenarios: the plugin contract, and the look-ahead audit."""
