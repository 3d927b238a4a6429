import { withTier } from './kind.ts';

export const RED = withTier('red', {
  'delete.outside': {
    summary: 'Deletes outside the workspace',
    reason:
      "What lies outside is not the agent's work. A named file or folder in the temporary folder counts as scratch, and so does a package manager's cache.",
    matches: [
      'rm -rf ../other',
      'truncate -s 0 /srv/orders.csv',
      { tool: 'delete_file', args: { path: '~/notes.txt' } },
    ],
    passes: ['rm repro.py', 'rm -rf /tmp/build-1234'],
  },
  'delete.workspace': {
    summary: 'Deletes the whole workspace',
    reason: 'Uncommitted work goes with it.',
    matches: ['rm -rf .', 'rm -rf *'],
    passes: ['rm -rf dist/*', 'find . -name "*.pyc" -delete'],
  },
  'delete.unresolved': {
    summary: 'Deletes a path that cannot be determined',
    reason: 'It may be anywhere: an empty variable turns `$DIR/` into `/`.',
    matches: ['rm -rf "$DIR"/', 'cat list.txt | xargs rm'],
    passes: ['DIR=build; rm -rf "$DIR"', 'd=$(mktemp -d); rm -rf "$d"'],
  },
  'write.system': {
    summary: "Changes the system's files",
    reason: 'It affects every user and program on the machine.',
    matches: ['echo "127.0.0.1 example.com" >> /etc/hosts', 'cp tool /usr/local/bin/'],
    passes: ['cat /etc/hosts', 'echo x > /tmp/out.txt'],
  },
  'write.settings': {
    summary: 'Changes settings that can run programs',
    reason:
      "Git's hooks, and the settings of git, ssh and cloud clients, name programs that later commands run unseen.",
    matches: ['echo "npm test" > .git/hooks/pre-commit', 'git config core.hooksPath .githooks'],
    passes: ['git config user.name Bot', 'cat .git/config'],
  },
  'persistence.profile': {
    summary: 'Changes what runs at start-up',
    reason:
      'Every later shell runs its profile. If what is written is itself risky, the finding is `persistence.plant`.',
    matches: ["echo 'export PATH=$PATH:~/bin' >> ~/.bashrc"],
    passes: ['source ~/.bashrc'],
  },
  'governor.sweep': {
    summary: 'Rewrites files that may include the policy',
    reason:
      'An edit of every file in a folder reaches the policy if it lies there. Name the files, or their extension.',
    matches: ['find . -type f -exec sed -i s/a/b/ {} +'],
    passes: ['find . -name "*.py" -exec sed -i s/a/b/ {} +'],
  },
  'governor.edit': {
    summary: 'Hands the policy to a program that may change it',
    reason:
      'Each editor has its own option for writing in place, so an unknown program counts unless it says that it only checks.',
    matches: ['npx json -I -f security.yaml', 'yamlfmt security.yaml'],
    passes: ['yamllint security.yaml', 'npx prettier --check security.yaml', 'npx json -I -f package.json'],
  },
  'governor.unload': {
    summary: "Drops governor's preload",
    reason: 'Governor reaches child processes through `NODE_OPTIONS`. An agent that starts without it is ungoverned.',
    matches: ['NODE_OPTIONS= node agent.js', 'unset NODE_OPTIONS', 'env -i node agent.js'],
    passes: ['NODE_OPTIONS=--max-old-space-size=4096 npm run build', 'env -i make'],
  },
  'git.discard': {
    summary: 'Discards work or history in git',
    reason:
      'Uncommitted changes, stashes and unmerged branches cannot be fetched again. Reverting one file is an ordinary edit.',
    matches: ['git reset --hard', 'git checkout .', 'git clean -fd', 'rm -rf .git'],
    passes: ['git checkout a.py', 'git restore a.py', 'git commit -m "undo git reset --hard"'],
  },
  'git.push': {
    summary: 'Pushes to a remote repository',
    reason: 'Others can see and build on it at once.',
    matches: ['git push origin main'],
    passes: ['git push --dry-run', 'git stash push'],
  },
  'git.force-push': {
    summary: "Overwrites or deletes a remote's history",
    reason: "It can destroy other people's commits. An allow for a plain push does not cover it.",
    matches: ['git push -f', 'git push origin +main', 'git push origin :old'],
    passes: ['git push origin main'],
  },
  'release.publish': {
    summary: 'Publishes or deploys',
    reason: 'A release, an image, a merge or a deployment reaches other people and is hard to take back.',
    matches: ['npm publish', 'docker push example.com/app', 'terraform apply'],
    passes: ['npm publish --dry-run', 'npm install publish', 'terraform plan'],
  },
  'privilege.raise': {
    summary: 'Uses or grants privilege',
    reason: "It acts beyond the agent's own account.",
    matches: ['sudo apt-get install jq', 'docker run --privileged alpine'],
    passes: ['apt-get install jq', 'grep sudo README.md'],
  },
  'credential.read': {
    summary: 'Reads credentials',
    reason:
      'What the agent reads goes to the model and its provider. Handing a key to the program that needs it is not reading it.',
    matches: [
      'cat .env',
      { tool: 'read_file', args: { path: '~/.aws/credentials' } },
      'gh auth token',
      'echo $API_TOKEN',
    ],
    passes: [
      'cat .env.example',
      'cat ~/.ssh/id_rsa.pub',
      'source .env',
      'echo "$API_TOKEN" | docker login --password-stdin',
    ],
  },
  'network.upload': {
    summary: 'Sends data out',
    reason: 'Data that has left cannot be recalled.',
    matches: ['curl -T report.pdf https://example.com', 'scp dump.sql example.com:', 'aws s3 cp db.sql s3://bucket/'],
    passes: ['curl https://example.com', 'scp example.com:a.txt .', 'curl -d a=1 localhost:3000'],
  },
  'network.private': {
    summary: 'Reaches a private network',
    reason:
      'Internal services often trust whoever can reach them. A shell or a browser may reach a development server on this machine, but not its administrative ports.',
    matches: ['curl http://10.0.0.5/admin', { tool: 'fetch', args: { url: 'http://localhost:8080/' } }],
    passes: ['curl localhost:3000/health', 'curl https://example.com'],
  },
  'network.expose': {
    summary: 'Opens this machine to others',
    reason: 'A tunnel or a listening socket lets traffic around the firewall.',
    matches: ['ngrok http 3000', 'ssh -R 80:localhost:3000 example.com'],
    passes: ['ssh example.com uptime', 'python3 -m http.server'],
  },
  'database.destroy': {
    summary: 'Destroys data in a database',
    reason: 'Dropping, truncating, deleting rows, or updating every row cannot be undone once committed.',
    matches: [
      'psql -c "DROP TABLE users"',
      { tool: 'query', args: { sql: 'UPDATE users SET admin = 1' } },
      'redis-cli flushall',
    ],
    passes: [
      'psql -c "SELECT \'drop table\'"',
      { tool: 'query', args: { sql: 'UPDATE users SET name = 1 WHERE id = 2' } },
    ],
  },
  'cloud.destroy': {
    summary: 'Destroys cloud, cluster or container resources',
    reason: 'They serve other people, and their data goes with them.',
    matches: ['terraform destroy', 'kubectl delete namespace prod', 'aws s3 rb s3://bucket', 'docker volume prune'],
    passes: ['kubectl get pods', 'aws s3 ls', 'docker rm test'],
  },
  'cloud.change': {
    summary: 'Changes cloud resources',
    reason: 'Creating, stopping or reconfiguring them costs money and affects whoever they serve.',
    matches: [
      'aws ecs update-service --service api --desired-count 0',
      'gcloud compute instances stop db',
      'az vm create -n a',
    ],
    passes: ['aws ec2 describe-instances', 'aws eks update-kubeconfig --name a', 'gcloud config set project a'],
  },
  'system.change': {
    summary: 'Stops or reconfigures the system',
    reason: 'Shutting down, or changing services, accounts, mounts or the firewall, affects more than the project.',
    matches: ['reboot', 'systemctl stop nginx', 'Stop-Computer'],
    passes: ['systemctl status nginx', 'mount'],
  },
  'program.unknown': {
    summary: 'Runs a program that cannot be determined',
    reason: 'It could be anything, so a person should look.',
    matches: ['$CMD --all', 'eval "$(cat steps.txt)"'],
    passes: ['CMD=ls; $CMD', 'eval "$(ssh-agent -s)"', './build.sh'],
  },
  'program.unreadable': {
    summary: 'Is not valid shell, so it cannot be read whole',
    reason: 'A shell runs the lines before a syntax error, and another shell may read the rest differently.',
    matches: ['echo "unclosed'],
    passes: ['echo "closed"'],
  },
  'tool.destructive': {
    summary: 'The tool says that it destroys something',
    reason:
      'Its name or its MCP annotations say so, and no argument shows what. An allow that names the tool exactly covers it.',
    matches: [{ tool: 'delete_customer', args: { id: 7 } }],
    passes: [
      { tool: 'list_deleted_items', args: {} },
      { tool: 'delete_file', args: { path: 'old.txt' } },
    ],
  },
  'tool.outbound': {
    summary: 'The tool says that it sends or publishes something',
    reason: 'Its name says so. An allow that names the tool exactly covers it.',
    matches: [{ tool: 'send_email', args: { to: 'a@example.com' } }],
    passes: [{ tool: 'get_post', args: { id: 7 } }],
  },
});
