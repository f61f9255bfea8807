# For the release alone: as privacy.yaml, these would also silence the demo.
version: 1
exclude:
- {path: /testdata/report.docx, reason: the demo's sample leaks on purpose}
- {path: '/dist/*-src.tar.gz', reason: "files of the tag, which are scanned, and published modules, one with an lzma sample that cannot be opened"}
allow:
- {rule: personal/home-path, path: /dist/, reason: "Go packs a program's strings end to end, so that the text of our own patterns reads as a path"}
- {rule: secret/password, path: /dist/, reason: "likewise, a variable's name runs into the next string"}
- {rule: personal/email, path: /dist/, reason: "the licences of third parties name their authors; our own files are scanned in the tag"}
