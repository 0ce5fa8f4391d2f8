- id: skill-analyzer
  name: skill-analyzer
  description: Reports what each staged SKILL.md breaks. Needs Cargo, and builds once.
  entry: scripts/run-from-source check
  language: script
  args: [--since=HEAD, --fail-on=high]
  files: (?i)(^|/)skill\.md$
  require_serial: true

- id: skill-analyzer-system
  name: skill-analyzer
  description: The same check, with the skill-analyzer that is on PATH.
  entry: skill-analyzer check
  language: system
  args: [--since=HEAD, --fail-on=high]
  files: (?i)(^|/)skill\.md$
  require_serial: true
