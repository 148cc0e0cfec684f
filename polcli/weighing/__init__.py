"""Turn each source of evidence into log odds, add them up, and place the threshold."""
