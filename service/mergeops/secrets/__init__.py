"""Decides what is secret, and hides it. Every rule and every exit asks this package.

`verdict.judge` gives one verdict for a value in a place. It goes by three things:

- Flow: `places` knows which fields belong to a Secret, a secret store or a sensitive variable, and `flows` describes
  what feeds one from another file.
- Shape: `tokens` has providers' formats, `syntaxes` has connection strings and command lines, and `randomness` tells
  generated values from words.
- Name: `names` reads the words of a key.

`in_data` applies the verdict to parsed data, and `in_text` to text. `Redactor` hides whatever shows a sign, while a
review reports only what shows a confident one.
"""
