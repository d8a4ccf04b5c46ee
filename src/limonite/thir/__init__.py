"""Typed trees with every implicit operation written out, and the checks made on them."""
