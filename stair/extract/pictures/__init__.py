"""Pictures: which address to ask for, and how their bytes are made safe and fit for print."""
