"""What an optimizer minimises: losses, penalties and their sum J."""
