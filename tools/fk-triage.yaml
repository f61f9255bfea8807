version: 1
tools:
- name: triage_log
  description: Say why a build or CI run failed, from its log, with the line, the cause and the fix. Use instead of reading a long log.
  words: [build failed, compile error, ci red, broken build, test failure, log, why, root cause, make, linker, crash, pipeline]
  safety: read-only
  inputs:
    path: {type: path, access: read, required: true, description: 'The log; it may be compressed, or a zip of logs.'}
    against: {type: path, access: read, description: 'The log of a passing build, whose lines are discounted.'}
  run: [fk-triage, '--against={against}', --, '{path}']
  output: records
  omit: [file]
  boundary: self
  untrusted: true
  timeout: 5m
  examples:
  - files: {build.log: "a.c:2:10: fatal error: zlib.h: No such file or directory\nmake: *** [Makefile:4: a.o] Error 1\n"}
    args: {path: build.log}
    status: findings
    contains: zlib.h
