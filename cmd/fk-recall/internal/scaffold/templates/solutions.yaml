# Written by `fk-recall solution add`, from solutions.jsonl. An edit by hand shows as drift.
version: 1
solutions: []
