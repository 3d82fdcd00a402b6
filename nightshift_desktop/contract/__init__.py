"""What an agent may do, and whether it delivered."""
