"""From a request to the units that must be built, with their features and profiles."""
