"""Decides what is secret, and hides it. Every rule and every exit asks this package.

`in_value.secret_sign` says how likely one value, in one place, is a secret. It goes by three things:

- Flow: `places` knows which fields belong to a Secret, a secret store or a sensitive variable, and `flows` describes
  what feeds one from another file.
- Shape: `tokens` has providers' formats, `syntaxes` has connection strings and command lines, and `randomness` tells
  generated values from words.
- Name: `names` reads the words of a key.

`in_data` asks this of each value in parsed data, and `in_text` finds the values in a text. `Redactor` hides whatever
shows any sign of being a secret, while a review reports only what shows a confident one.
"""
