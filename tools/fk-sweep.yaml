version: 1
tools:
- name: sweep_audit
  description: Say which leftovers in the workspace are past their retention, which stay and why, and what its policy does not grade.
  words: [clutter, leftovers, junk, stale files, disk space, workspace, what can be cleaned, metabolism]
  safety: read-only
  run: [fk-sweep, audit]
  reads: [.]
  output: records
  boundary: self
  timeout: 10m
  examples:
  - {files: &workspace {metabolism.json: '{"version":1,"entries":[{"path":"tmp","grade":"G4","cleanup":"auto","retention_days":0}]}', tmp/a: x}, status: findings, contains: '"rule":"due"'}
- name: sweep_explain
  description: Say whether the workspace's policy keeps or sweeps a path, and why.
  words: [safe to delete, why kept, grade, retention]
  safety: read-only
  inputs:
    path: {type: path, access: read, required: true, description: The file or folder.}
  run: [fk-sweep, explain, --, '{path}']
  reads: [.]
  output: records
  boundary: self
  timeout: 10m
  examples:
  - {files: *workspace, args: {path: tmp/a}, contains: '"state":"due"'}
- name: sweep_clean
  description: Clear away the logs, caches and temporary files that the policy grades G4 and that are past their retention. It can be undone.
  words: [clean up workspace, tidy, sweep, remove leftovers, old logs, caches, temporary files]
  safety: reversible
  inputs:
    plan: {type: string, description: 'The plan id of a preview, to refuse if anything has changed since.'}
  preview: [fk-sweep, clean, '--plan={plan}']
  apply: [fk-sweep, clean, --apply, '--plan={plan}']
  writes: [.]
  output: records
  journal: self
  boundary: self
  timeout: 30m
  examples:
  - {files: *workspace, contains: '"action":"sweep"'}
- name: sweep_health
  description: Score how tidy the workspace is, from 0 to 100.
  words: [workspace health, score, tidiness]
  safety: read-only
  run: [fk-sweep, health]
  reads: [.]
  output: records
  journal: self
  boundary: self
  timeout: 10m
  examples:
  - {files: *workspace, contains: of 100}
- name: sweep_govern
  description: Ask whether the workspace's policy allows an action, before you take it. The answer is ALLOW or DENY.
  words: [am I allowed, permission, policy decision, may I]
  safety: read-only
  inputs:
    action: {type: string, required: true, values: [read, write, execute, delete, network], description: What you mean to do.}
    paths: {type: string, many: true, description: What you mean to do it to.}
    previewed: {type: boolean, description: You have previewed the change.}
  run: [fk-sweep, govern, '{previewed?--previewed}', --, '{action}', '{paths}']
  reads: [.]
  output: records
  journal: self
  boundary: self
  examples:
  - {files: *workspace, args: {action: delete, paths: [tmp/a]}, status: findings, contains: DENY}
- name: sweep_db_check
  description: Check that the SQLite files named in the workspace's policy exist and have their tables, without opening them for writing.
  words: [sqlite, database, no such table, wrong database]
  safety: read-only
  run: [fk-sweep, db-check]
  reads: [.]
  output: records
  boundary: self
  examples:
  - files: {metabolism.json: '{"version":1,"entries":[{"path":"a.db","grade":"G2","cleanup":"never","sqlite":{"required_tables":["t"]}}]}'}
    status: findings
    contains: missing-database
