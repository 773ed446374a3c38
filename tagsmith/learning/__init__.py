"""What all methods share: the estimator contract, the protocol, calibration and thresholds."""
