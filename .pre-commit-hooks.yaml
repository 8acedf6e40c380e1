- id: postern
  name: postern check
  description: Judges the repository's Kubernetes manifests as a cluster would.
  language: node
  entry: postern check
  # A change to one file, such as a policy or a base, bears on others, so the whole repository is checked.
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json|tpl|env)$
