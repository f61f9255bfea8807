# What a task taught. Fill it in, then: fk-recall capture FILE --apply
version: 1
task: "" # its id
outcome: "" # success, partial or failure
title: "" # what went wrong, in a line
error_class: ""
check: "" # the test, script or make target that catches it now; or none
text: "" # what happened, why, what was tried, and what worked
sources: [] # such as src/pool.go:41
