"""Tasks before they start: intake, the user's controls, and the dispatcher that starts them."""
