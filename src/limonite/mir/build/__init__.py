"""From THIR to MIR.

An expression is built in one of four ways: as a place (`places`), as an operand or an rvalue
(`values`), or straight into a destination (`exprs`). `scopes` knows what to drop on every way out.
"""
