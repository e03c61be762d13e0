"""Ranked search over a snapshot.

`query` turns a question into terms, and `focus` says which files belong to the apps and environments that it names.
`index` knows the words of every file, from which `shortlist` weighs the terms and chooses the files that are worth
reading. `outline` gives each of their lines its key path, `line_sets` finds the lines that a term bears on, `scoring`
ranks them, and `passages` returns the best stretches. `findings` is the way in: it corrects the `spelling`, follows
`variables` to where they are set, and adds the `commits` if the question's `intent` is the past.
"""
