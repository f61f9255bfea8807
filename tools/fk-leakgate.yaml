# run is not offered: it starts a command, and a scene is a command that an agent could write.
version: 1
tools:
- name: leakgate_audit
  description: List the hosts and network libraries named inside a program, package or folder, and those that are new since the baseline. Nothing is run.
  words: [phone home, telemetry, tracking, hosts, domains, network library, binary, what does it contact, connects to]
  safety: read-only
  inputs:
    path: {type: path, access: read, required: true, description: 'The program, package or folder.'}
  run: [fk-leakgate, audit, --, '{path}']
  output: records
  omit: [file, skip]
  boundary: self
  untrusted: true
  timeout: 10m
  examples:
  - {files: {app.js: 'fetch("https://api.example.com/")'}, args: {path: app.js}, contains: api.example.com}
- name: leakgate_list
  description: Show which network contacts this project allows, and which entries still wait for the owner's approval.
  words: [allow-list, allowed hosts, approved connections, pending approval, network policy]
  safety: read-only
  run: [fk-leakgate, list]
  output: records
  boundary: self
  untrusted: true
  examples:
  - {files: {.fieldkit/leakgate.yaml: 'allow: [{pattern: example.com}]'}, status: findings, contains: is not approved}
