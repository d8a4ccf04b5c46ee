"""The machine that runs whole programs and looks for undefined behaviour."""
