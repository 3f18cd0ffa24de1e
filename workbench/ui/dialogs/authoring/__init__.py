"""The lesson editor: a dock with the steps, their words and questions, and a preview."""
