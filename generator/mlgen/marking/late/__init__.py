"""Due times, the late policy, and the exceptions that the instructor makes."""
