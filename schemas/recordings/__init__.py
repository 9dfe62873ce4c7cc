"""HAR files and vcrpy cassettes: reading them, and hiding the secrets in their calls."""
