"""Plugin hooks. They run before every prompt and shell command, so they import very little."""
