"""The HTTP API and the page, on Litestar."""
