version: 1
description: Make clean copies of documents, prove them safe to send, and have the owner sign them off.
params:
  from: {default: drafts, description: The document or folder. It is not changed.}
  to: {default: outbox, description: The folder for the copies. It is emptied first.}
  strip: {default: "comments,revisions", description: "What to remove beside metadata: comments, revisions, notes, hidden."}
stages:
- name: open
  inputs: ['${{from}}']
  checks:
  - run: [fk-read, --check, --fail-on=error, --, '${{from}}']

- name: scrub
  inputs: ['${{from}}']
  outputs: ['${{to}}']
  run: [fk-scrub, '--strip=${{strip}}', '--out=${{to}}', --fail-on=error, --, '${{from}}']

- name: judge
  inputs: ['${{to}}']
  checks:
  - run: [fk-deliver, --, '${{to}}']
    contains: '"safe":true'

- name: sign-off
  description: Open the copies, and see that they are what you mean to send.
  owner: true
  inputs: ['${{to}}']
