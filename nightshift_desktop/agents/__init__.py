"""The agents that do the work, behind one seam."""
