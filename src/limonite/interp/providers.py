"""Importing this installs the providers of constant evaluation and layout."""
