"""What each command does with its arguments. Those that share a module need the same imports."""
