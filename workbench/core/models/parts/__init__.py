"""The optional parts of a fit. A view, an export or a question names the one that it needs."""
