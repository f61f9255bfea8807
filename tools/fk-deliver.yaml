version: 1
tools:
- name: deliver_check
  description: Answer SAFE TO SEND or NOT SAFE for a document or folder, with the reasons. It changes nothing. Use before a file goes to anyone else.
  words: [safe to send, ok to share, email, attach, client, customer, word, excel, powerpoint, pdf, document, file, embarrassing, ready]
  safety: read-only
  inputs:
    path: {type: path, access: read, required: true, description: The document or folder.}
  run: [fk-deliver, --, '{path}']
  output: records
  omit: [change, file]
  boundary: self
  timeout: 10m
  examples:
  - {files: {a.txt: Hello.}, args: {path: a.txt}, contains: SAFE TO SEND}
