name: Investigate a problem
description: mergeops looks for the cause, the change behind it, and a fix.
title: "Problem: "
body:
  # mergeops reads a field whose label starts with /mergeops as if label and value were typed on one line.
  - type: input
    id: subject
    attributes:
      label: /mergeops investigate
      description: An app, a workload or a namespace, as `NAME` or `NAME in ENV`.
      placeholder: checkout in staging
    validations:
      required: true
  - type: textarea
    id: symptoms
    attributes:
      label: What you see
      description: For the people who read this issue. Leave secrets out.
