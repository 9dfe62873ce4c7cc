"""A folder for each vendor, with its plans and stories. Nothing imports one."""
