"""The steps of a request: route, authenticate, throttle, faults, validate, journal."""
