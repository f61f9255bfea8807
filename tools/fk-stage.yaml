# Parameters and copy are not offered: what a pipeline demands is the owner's to say.
version: 1
tools:
- name: stage_next
  description: Say what to do now in a pipeline of stages. It answers DO, BLOCKED, CANNOT HERE or DONE. Only DONE means that the job is finished.
  words: [what next, next step, is it done, finished, where was i, progress, remaining stages]
  safety: read-only
  inputs:
    name: &name {type: string, required: true, description: 'The pipeline, as stage_list names it.'}
  run: [fk-stage, next, --, '{name}']
  reads: [$STATE/stage]
  output: records
  boundary: self
  untrusted: true
  timeout: 10m
  examples:
  - {files: &files {.fieldkit/pipelines/demo.yaml: 'stages: [{name: copy, run: [cp, a, b], outputs: [b]}]', a: text}, args: {name: demo}, status: findings, contains: 'DO: stage copy'}
- name: stage_run
  description: Run or resume a pipeline. Proven stages are skipped, and it stops at the first that fails or needs the owner.
  words: [run stages, resume, continue, long job, workflow, carry on]
  safety: reversible
  inputs:
    name: *name
  preview: [fk-stage, status, --, '{name}']
  apply: [fk-stage, run, --, '{name}']
  writes: [., $STATE/stage]
  output: records
  boundary: self
  untrusted: true
  timeout: 1h
  examples:
  - {files: *files, args: {name: demo}, contains: DONE}
- name: stage_log
  description: Show the last lines that a stage of a pipeline printed.
  words: [stage output, stage printed]
  safety: read-only
  inputs:
    name: *name
    stage: {type: string, required: true, description: The stage.}
  run: [fk-stage, log, --, '{name}', '{stage}']
  reads: [$STATE/stage]
  output: records
  boundary: self
  untrusted: true
  examples:
  - {files: *files, args: {name: demo, stage: copy}, status: error, contains: no-log}
- name: stage_list
  description: List the pipelines that can be run here, with their stages.
  words: [which pipelines, available jobs, workflows]
  safety: read-only
  run: [fk-stage, list]
  output: records
  boundary: self
  untrusted: true
  examples:
  - {contains: go-app}
