"""`history`: the commits that changed an effective value.

To render a target at every commit would cost too much. So git names the commits that touched a line with one of the
value's keys (`suspects`). Where such a commit only changed the line that sets the value, its effect is read from that
line. Any other is rendered (`past`). Each rendering also checks all that was read since the last one, and if it
disagrees, a bisection finds the commit that was missed (`walk`).
"""
