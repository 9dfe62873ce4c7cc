"""`python -m memock`."""

from memock.cli import main

main(prog_name="memock")
