"""From what was observed to a verdict: judging, baselines, weighing and reports."""
