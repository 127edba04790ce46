"""Made-up rows that steady the choice of splits, and the forest that labels them."""
