"""Controls that are generated from the settings' declarations."""
