"""Checks that what the model says is what its evidence says. Start reading at `judge`.

`statements` splits an answer into sentences, list items and table rows, and `facts` finds the numbers, versions, hosts,
names and on/off words in each. `entries` reads the cited lines as keys and values. `values` and `switches` then look
for each fact among them, in the environment (`environments`) and under the key (`keys`) that the sentence names.
"""
