"""What is stored of each day's play, so that no page reads every match."""
