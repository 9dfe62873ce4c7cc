"""The routes that SDKs 2 and 3 share."""
