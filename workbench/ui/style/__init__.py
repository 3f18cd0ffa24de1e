"""Colours, markers, icons and typeset formulas."""
