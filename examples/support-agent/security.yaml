apiVersion: governor/v1
agent: support-bot
default: block

rules:
  - effect: allow
    resource: [search_docs, read_*]

  - name: outgoing-messages
    effect: review
    resource: notify.send
    reason: Messages to customers need a second look.
