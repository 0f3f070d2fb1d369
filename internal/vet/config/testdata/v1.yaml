version: 1
hooks_eval:
  security_thresholds:
    critical_score: 80
    high_score: 70
  performance_thresholds:
    pre_tool_use_max_ms: 100
    post_tool_use_max_ms: 200
    max_memory_mb: 50
  compliance_requirements:
    require_documentation: true
    require_error_handling: true
    require_timeout_config: true
  custom_rules:
    - name: no-sudo
      pattern: '\bsudo\b'
      severity: high
      message: Hooks run unattended.
    - name: require-shebang
      pattern: '^#!'
      file_types: [.sh, .py]
  exclude_paths:
    - hooks/experimental/*
severity_overrides:
  - pattern: subprocess.run
    override_severity: medium
    reason: The arguments are constants.
quality_gates:
  security_score: ">= 80"
  maintainability_score: 60
  max_high_issues: 0
sensitivity_analysis:
  test_weights: [performance, compliance]
  variation: 0.2
per_call:
  - hook: no_dropdb.py
    outcome: irrecoverable-loss
    permission: A deny entry misses the command behind sh -c or a full path.
    git_hook: The command never reaches a commit.
    ci: It runs on the developer's computer.
    server: The local database has no gate of its own.
    rarer_event: After the call the data is gone.
