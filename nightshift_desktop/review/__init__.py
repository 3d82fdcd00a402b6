"""The user's decisions about work, the joint check of branches, and keeping up with git."""
