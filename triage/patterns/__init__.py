"""Regular expressions as the rules, the scanner and prose use them."""
