- id: skill-analyzer
  name: skill-analyzer
  description: Checks each changed SKILL.md against the other skills. Needs Cargo, and builds once.
  entry: scripts/run-from-source check
  language: script
  args: [--fail-on=high]
  files: (?i)(^|/)skill\.md$
  require_serial: true

- id: skill-analyzer-system
  name: skill-analyzer
  description: The same check, with the skill-analyzer that is on PATH.
  entry: skill-analyzer check
  language: system
  args: [--fail-on=high]
  files: (?i)(^|/)skill\.md$
  require_serial: true
