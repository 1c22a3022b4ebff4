"""What marking reads: tables of answers, and the instructor's decisions."""
