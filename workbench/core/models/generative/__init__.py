"""Models of each class's distribution, turned round by Bayes' rule."""
