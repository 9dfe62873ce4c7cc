"""The forms that a report is given in. Each only renders `results.Report`."""
