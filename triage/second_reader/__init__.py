"""An optional language model that may choose one of our entries, and never writes one."""
