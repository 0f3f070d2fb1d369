#!/bin/sh
# PreToolUse on Bash: refuses a forced push, which can discard other people's commits.
# Reads the hook's JSON on stdin, and exits with an error to deny.
command=$(jq -r '.tool_input.command // empty') || exit 2

case "$command " in
*"git push"*" --force "* | *"git push"*" -f "*)
  echo "Blocked: use git push --force-with-lease." >&2
  exit 1
  ;;
esac
