"""What a deployment was seen to do, kept in a file, so that a later run can tell what broke."""
