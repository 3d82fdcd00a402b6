"""Tasks on branches: their copies, the joint check, and the user's decisions about any task's work."""
