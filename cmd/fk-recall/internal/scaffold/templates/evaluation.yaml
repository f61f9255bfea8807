# Let someone who has only the files tell each facet, and judge what they say.
# Then: fk-recall amnesia --report FILE
version: 1
evaluator: "" # who or what judged
fingerprint: "" # from fk-recall amnesia; with it, the report lapses when the notes change
answers: # the source is where they found it, as docs/project.md:5
  - {facet: purpose, recovered: false, source: ""}
  - {facet: decisions, recovered: false, source: ""}
  - {facet: constraints, recovered: false, source: ""}
  - {facet: state, recovered: false, source: ""}
  - {facet: next-action, recovered: false, source: ""}
