"""`python -m limonite` is the `limonite` command."""

from limonite.driver.limonite_command import main

main()
