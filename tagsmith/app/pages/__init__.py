"""A module for each screen. Each reads its request, calls the library and shows the result."""
