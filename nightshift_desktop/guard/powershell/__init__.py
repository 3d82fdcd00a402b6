"""Follows PowerShell as it would run, and collects its effects. Nothing is run.

`scanner` and `arguments` cut a script into pieces and an outline, `syntax` parses the outline,
`interpreter` walks it, and `commands` hands each command to a cmdlet's rule or a program's.
"""
