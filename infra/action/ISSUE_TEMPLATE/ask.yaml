name: Ask about the infrastructure
description: mergeops answers from this repository, with links to the lines that it rests on.
title: "Question: "
body:
  # mergeops reads a field whose label starts with /mergeops as if label and value were typed on one line.
  - type: textarea
    id: question
    attributes:
      label: /mergeops
      description: Your question.
      placeholder: What is the log retention in staging?
    validations:
      required: true
