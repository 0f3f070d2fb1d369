- id: hookwright-vet
  name: hookwright vet
  description: Find the coding-agent hooks that silently do not work.
  entry: hookwright vet
  language: golang
  pass_filenames: false
  always_run: true
- id: hookwright-ratchet
  name: hookwright bar --ratchet
  description: Refuse a per-call hook that the ratchet does not list.
  entry: hookwright bar --ratchet
  language: golang
  pass_filenames: false
  always_run: true
