"""Turns results into the tables and the plot of docs/performance.md."""
