apiVersion: governor/v1
agent: billing-bot
default: block

rules:
  - effect: allow
    resource: refund
    limit: { sum: args.amount, max: 1000, per: 24h }

  - name: large-refunds
    effect: review
    resource: refund
    unless: { when: args.currency == "USD" && args.amount <= 100 }
    reason: Large refunds need a second look.
