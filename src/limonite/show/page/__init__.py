"""The page of `limonite explore`: one file, with every stage as data and a script that draws it.

Invariant: the user's text reaches the page only as JSON in which `<` is escaped, and the script
puts it only into text nodes; so no source can become markup. The page loads nothing.
"""
