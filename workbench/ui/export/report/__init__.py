"""A report of one fit, as a web page to hand in."""
