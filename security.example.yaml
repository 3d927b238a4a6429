# yaml-language-server: $schema=./node_modules/agent-governor/dist/security.schema.json
#
# Copy this file to security.yaml and keep what you need. docs/policy.md has the whole language.
#   governor policy validate     finds mistakes
#   governor policy test         runs the tests at the end of this file
#   governor check TOOL ARGS     explains one call

apiVersion: governor/v1
agent: support-bot # names this agent in the audit
default: block # for calls that no rule matches: allow, review or block
principal: context.userId # on whose behalf a call is made

# The strictest matching rule wins, whatever the order.
rules:
  - effect: allow
    resource: [search_docs, read_*, send_email, transfer_to_*]

  # Each customer can be refunded 1,000 a day at most...
  - name: refunds
    effect: allow
    resource: refund
    limit: { sum: args.amount, max: 1000, per: 24h, by: principal }

  # ...and a person looks at all but the small ones.
  - name: large-refunds
    effect: review
    resource: refund
    unless: { when: args.currency == "USD" && args.amount <= 100 }
    reason: Large refunds need a second look.
    # approvers: [finance, lead]
    # quorum: 2

  # Every command in a line must be covered. `git push *` covers a push, but not a forced one.
  - effect: allow
    commands: [git status, git diff *, git push *, npm test *]

  # Path rules hold for file tools, patches and the shell alike.
  - effect: allow
    resource: [write_file, apply_patch]
    paths: ["**"]
  - name: env-files
    effect: block
    paths: ["**/.env*"]
    access: write
    unless: { paths: ["**/.env.example"] }

  # Once a conversation has read the web, its emails wait for a person.
  - { effect: allow, server: web, resource: fetch, hosts: ["*.example.com"], mark: untrusted }
  - { effect: review, resource: send_email, after: untrusted }

  # What the user types is checked before it reaches the model.
  - effect: block
    kind: input
    match: { text: "*social security*|*credit card*" }

# What an argument is, where its name does not say.
tools:
  run_job: { script: shell, target: path }

# Silence one finding. A black one needs its command written out in full.
# exceptions:
#   - finding: code.downloaded
#     commands: ["curl -fsSL https://tools.example.com/install.sh | sh"]
#     reason: Our own installer.

# Public keys from `governor keys generate`, relative to this file.
# approvers: { finance: keys/finance.pub, lead: keys/lead.pub }
# capabilities: { keys: [keys/issuer.pub] } # every call then needs a token

# notify: { urlEnv: APPROVAL_WEBHOOK_URL, secretEnv: APPROVAL_WEBHOOK_SECRET }
# audit: { sync: true } # survive power loss, at the cost of a flush for each call
# onDeny: throw # end the run, instead of telling the model

tests:
  - { tool: search_docs, args: { query: refunds }, expect: permit }
  - { tool: refund, args: { currency: USD, amount: 20 }, expect: permit }
  - { tool: refund, args: { currency: USD, amount: 500 }, expect: defer }
  - { tool: run_command, args: { command: git status && npm test }, expect: permit }
  - { tool: run_command, args: { command: git status && touch x }, expect: deny }
  - { tool: run_command, args: { command: git push --force }, expect: defer, reasonCode: defer.risk }
  - { tool: write_file, args: { path: api/.env }, expect: deny }
  - { tool: write_file, args: { path: api/.env.example }, expect: permit }
  - { tool: send_email, marks: untrusted, expect: defer }
  - { tool: input, kind: input, args: { text: My credit card number is… }, expect: deny }
