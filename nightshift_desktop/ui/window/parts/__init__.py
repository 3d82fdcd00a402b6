"""Small widgets that every page is built from. They show what they are given as plain text."""
