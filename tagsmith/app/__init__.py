"""The review page, where a project is taught in the browser."""
