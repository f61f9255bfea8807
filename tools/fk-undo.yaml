version: 1
tools:
- name: undo_restore
  description: Take back a change that a tool applied, by its run id.
  words: [undo, revert, roll back, restore, put back, take back, mistake, original version]
  safety: reversible
  role: undo
  inputs:
    run: {type: string, required: true, description: 'The run id, or last.'}
  preview: [fk-undo, restore, --, '{run}']
  apply: [fk-undo, restore, --apply, --, '{run}']
  output: records
  journal: self
  boundary: self
  timeout: 10m
  examples:
  - {args: {run: last}, status: error, contains: no-such-run}
- name: undo_task
  description: Take back every change that was made under one task id, as undo_list shows it.
  words: [undo everything, whole task, whole session, all changes, start over]
  safety: reversible
  inputs:
    task: {type: string, required: true, description: The task id.}
  preview: [fk-undo, restore, '--task={task}']
  apply: [fk-undo, restore, --apply, '--task={task}']
  writes: [.]
  output: records
  journal: self
  boundary: self
  timeout: 10m
  examples:
  - {args: {task: none}, status: error, contains: no-such-run}
- name: undo_list
  description: List the latest changes that tools made, with their run ids and tasks.
  words: [what changed, change history, journal, recent changes, list runs]
  safety: read-only
  run: [fk-undo, list, --limit=20]
  output: records
  journal: self
  boundary: self
  examples:
  - {contains: 0 runs}
- name: undo_show
  description: Show what one run changed, with a diff.
  words: [diff, show change, details run]
  safety: read-only
  inputs:
    run: {type: string, default: last, description: The run id.}
  run: [fk-undo, show, --, '{run}']
  output: records
  journal: self
  boundary: self
  untrusted: true
  examples:
  - {status: error, contains: no-such-run}
