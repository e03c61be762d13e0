"""Recognises the questions that have an exact answer, in everyday wording.

It works from a list of what is understood. Every word must be the app, an environment, the field, part of a known form
or known filler. One word more, such as "why", "not" or "if", and the question is searched for instead.

`attempt` is the way in. `sentence` marks the catalog's names, `forms` lists the wordings, and `reading` fits one to a
sentence. `meant` and `field_names` find the real things behind the asker's words, and `proof` judges the results.
For a question that is only close, `nearby` guesses a query whose result is a lead. `replies` words both.
"""
