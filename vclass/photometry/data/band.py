"""The band of `pulsation`, and what a light curve needs to show it."""

BAND_UHZ = (833.0, 16670.0)
MIN_NYQUIST_UHZ = 1667.0
MAX_CADENCE_S = 0.5e6 / MIN_NYQUIST_UHZ
MIN_VISIT_POINTS = 8
"""Of a visit that has a spectrum."""
DETECTION_FAP = 1e-3
