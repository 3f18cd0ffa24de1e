"""The confusion matrix and its rates, the ROC and precision-recall curves, and the calibration."""
