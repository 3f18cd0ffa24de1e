"""The kernel SVM."""
