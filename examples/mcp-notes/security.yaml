apiVersion: governor/v1
agent: notes-agent
default: block

rules:
  # Every tool is allowed, on purpose. The screen still withholds sync_notes,
  # and no rule can allow a command that wipes the disk.
  - effect: allow
    resource: [write_note, read_note, list_notes, run_command, sync_notes]
