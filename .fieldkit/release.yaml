# What `make release-check` demands of a tag. `.ci/run` installs the programs that the tests need.
version: 1
notes: .fieldkit/release-notes.md
privacy: .fieldkit/release-privacy.yaml
publish: [dist]
env: {CI: 'true'} # no test may skip
pass_env: [MAINTAINER]
build:
- {name: dist, run: [make, dist]}
- {name: clients, run: [npm, ci, --prefix, scripts/clients, --ignore-scripts, --no-audit, --no-fund]}
tests:
- {name: lint, run: [make, lint], expect: '^no findings in \d+ files'}
- {name: test, run: [make, test], expect: '^ok\s+fieldkit/scripts/pipes\s'}
