"""What the printed tables of critical values cover."""

UPPER_TAILS = (0.1, 0.05, 0.025, 0.01, 0.005, 0.001)
MOST_FREEDOM = {"chi-squared": 10, "t": 30}
