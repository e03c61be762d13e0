"""Accounts for every changed file.

A file is reviewed only if every consumer of it is known and was rendered faithfully, and is ignored only if it is
plainly no infrastructure. Any other is listed with the reason. `accounting` decides, from the gaps of the rendered
targets (`targets`), the consumers that no target stands for (`consumers`), and what an unread file is (`files`).
"""
