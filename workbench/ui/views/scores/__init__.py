"""The confusion matrix, the ROC curve and the calibration."""
