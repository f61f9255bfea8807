# The classes of error that lessons name. For example:
#   - id: disk-full
#     description: A job ran out of space.
#     rules: [machine/disk-full] # the rules of fk-triage that show it
version: 1
errors: []
