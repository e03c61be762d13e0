"""Lets a model answer a question with tools, and checks what it says.

`loop` asks the model, runs the tools that it calls, and asks again, within the `budget`. `supervisor` starts that loop,
and starts it anew for an operator when the model hands the question over. Each turn is stored in the `transcript`, so a
retry resumes. `checking` then drops each statement that the evidence `shown` to the model does not bear out.
"""
