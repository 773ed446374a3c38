"""Making sense of a table as people keep one."""
