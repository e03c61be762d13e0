"""Finds objects that the API server would reject.

`apis` judges an object's kind and `apiVersion`, and `objects` its fields. Beyond its schemas, the server checks much
in code. The modules in `constraints` restate that as tables, in the words of `checks` and `formats`.
"""
