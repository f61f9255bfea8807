name: ci
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-go@v5
      with:
        go-version: '1.26'
        cache-dependency-path: '**/go.sum'
    - name: Allow the user namespaces that some tests make
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: .ci/run
