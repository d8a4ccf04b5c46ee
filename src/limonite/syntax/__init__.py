"""From source text to the AST: the lexer, token trees, the parser, and what walks its output."""
