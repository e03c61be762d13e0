name: Request a change
description: mergeops opens a plan as a pull request. Nothing changes until someone merges it.
title: "Change: "
body:
  # mergeops reads a field whose label starts with /mergeops as if label and value were typed on one line.
  - type: input
    id: change
    attributes:
      label: /mergeops
      description: >-
        The change, such as `scale NAME to N in ENV`, `set image NAME to TAG in ENV`, `set KEY=VALUE in FILE` or
        `promote NAME from ENV to ENV`. With a model, any wording works.
      placeholder: scale checkout to 5 in staging
    validations:
      required: true
  - type: textarea
    id: reason
    attributes:
      label: Why
      description: It is shown in the plan, to whoever approves it.
