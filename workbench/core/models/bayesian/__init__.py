"""Bayesian logistic regression, by Laplace's approximation."""
