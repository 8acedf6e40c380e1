name: check
on: pull_request
permissions:
  contents: read
jobs:
  manifests:
    runs-on: ubuntu-latest
    steps:
      # A pull request is checked out as a merge commit, whose first parent is the base branch.
      - uses: actions/checkout@v4
        with: { fetch-depth: 2 }
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci
      - run: npx postern check --output github --old git:HEAD^ manifests
