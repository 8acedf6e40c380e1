name: Postern
description: Judges a repository's Kubernetes manifests as a cluster would, and annotates the pull request.
branding:
  icon: shield
  color: blue
inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  base:
    description: The commit that is running, against which edits are checked as updates. Empty for none.
    default: ${{ github.event.pull_request.base.sha }}
  options:
    description: Further options of postern check, such as --fail-on-warning, with spaces between them.
    default: ""
runs:
  using: composite
  steps:
    - name: Build Postern
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --ignore-scripts --no-audit --no-fund
        node --import tsx scripts/build.ts
    - name: Check the manifests
      shell: bash
      # Inputs come through the environment, so that none of their text is run.
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        OPTIONS: ${{ inputs.options }}
      run: |
        read -r -d '' -a options <<<"$OPTIONS" || true
        IFS=$'\n' read -r -d '' -a paths <<<"$PATHS" || true
        if [[ -n $BASE ]]; then
          git cat-file -e "$BASE" 2>/dev/null || git fetch --quiet --depth=1 -- origin "$BASE:refs/postern/base"
          git cat-file -e "$BASE" 2>/dev/null || BASE=refs/postern/base
          options+=(--old "git:$BASE")
        fi
        node "$GITHUB_ACTION_PATH/dist/postern.js" check --output github "${options[@]}" -- "${paths[@]}"
