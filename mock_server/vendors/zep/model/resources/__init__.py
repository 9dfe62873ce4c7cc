"""What callers create: users, threads, graphs and batches, and the tasks that follow."""
