"""From MIR instances to machine code and a linked executable."""

# The file, in the folder of the cache's code, which says that the set-up has made its packs.
WARM_MARK = "warm"
