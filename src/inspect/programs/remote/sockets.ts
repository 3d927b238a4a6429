import { connect, send } from '../../network.ts';
import { territoryOf } from '../../paths/territory.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { leadingOptions, optionParser, wordsAfter } from '../../shell/options.ts';
import { derive, EMPTY, Flow, HOLE, unknown, type Value } from '../../value.ts';
import { type Family, short } from '../family.ts';
import { readSshSettings } from './transfers.ts';

const netcatOptions = optionParser('e c p s w i q x X exec sh-exec lua-exec source wait proxy');
const sshOptions = leadingOptions('b c D E e F I i J L l m O o p Q R S W w P');
const probeOptions = optionParser('c i w W t s p m q f');
const FROM_SOCKET = unknown(Flow.socket);

function talk(run: Invocation, host: Value, isProbe = false): void {
  const destination = connect(run, host, isProbe ? 'session' : 'request');
  // A few literal words are a probe, such as `echo PING`, rather than data of the machine's.
  if (run.input.flow !== 0 || run.input.value.includes(HOLE)) send(run, [destination], [run.input]);
  run.output = FROM_SOCKET;
}

function netcat(run: Invocation): void {
  const options = netcatOptions(run.args);
  const program = options.value('e', 'c', 'exec', 'sh-exec', 'lua-exec');
  const listens = options.has('l', 'listen');
  const [host, port] = options.operands;
  if (program || run.input.flow & Flow.shell) run.flag('shell.remote', program);
  if (listens) run.flag(run.input.flow & Flow.secret ? 'secret.send' : 'network.expose', listens);
  else if (host) talk(run, withPort(host, port), !!options.has('z'));
  run.output = FROM_SOCKET;
}

function withPort(host: Value, port: Value | undefined): Value {
  const fits = port && /^\d+$/.test(port.value) && !host.value.includes(':');
  return fits ? derive(host, `${host.value}:${port.value}`) : host;
}

function socat(run: Invocation): void {
  const ends = run.args.filter(({ value }) => !/^-./.test(value));
  const network = ends.find(({ value }) => /^(?:tcp|udp|ssl|openssl|sctp|socks|proxy)[\w-]*:/i.test(value));
  if (!network) return;
  for (const end of ends) {
    if (/^(?:exec|system|shell)\b/i.test(end.value)) run.flag('shell.remote', end);
    const file = /^(?:file|open|gopen):([^,]+)/i.exec(end.value)?.[1];
    if (file) run.input = run.read(derive(end, file));
  }
  if (/^\w+-l(?:isten)?:/i.test(network.value)) run.flag('network.expose', network);
  else talk(run, derive(network, network.value.slice(network.value.indexOf(':') + 1).split(',', 1)[0]!));
}

function ssh(run: Invocation): void {
  const before = sshOptions(run.args);
  const [host, ...rest] = before.operands;
  // ssh reads options after the host as well.
  const after = sshOptions(rest);
  for (const options of [before, after]) {
    readSshSettings(run, options);
    const tunnel = options.has('R', 'D', 'w');
    if (tunnel) run.flag('network.expose', tunnel);
    for (const forward of options.values('L'))
      connect(run, derive(forward, forward.value.split(':').at(-2) ?? ''), 'session');
  }
  if (!host) return;
  const destination = connect(run, host, 'session');
  const payloads = [run.input, ...after.operands].filter(({ flow }) => flow & (Flow.file | Flow.secret | Flow.shell));
  if (payloads.length > 0) send(run, [destination], payloads);
  // The other machine's paths are judged as this one's would be, starting from a home folder.
  const scope = run.scope.fork();
  scope.folders = [territoryOf(run.scan.surroundings).userHome];
  const script = after.operands.length > 0 ? after.operands : run.input;
  if (script !== EMPTY) run.runScript(script, scope);
  run.flow |= Flow.downloaded;
}

function openssl(run: Invocation): void {
  const [host] = wordsAfter(run.args, /^-connect$/);
  if (run.input.flow & Flow.shell) run.flag('shell.remote');
  if (host) return talk(run, host);
  // Only the ciphers and encodings pass a file's content on; the other commands use keys without showing them.
  const isCodec = /^(?:enc|base64|aes|des|chacha)/.test(run.args[0]?.value ?? '');
  for (const file of wordsAfter(run.args, /^-in$/)) {
    if (isCodec) run.read(file);
    else run.touch(file, 'use');
  }
  if (isCodec && run.args.some(({ value }) => value === '-d')) run.flow |= Flow.decoded;
  for (const file of wordsAfter(run.args, /^-(?:key)?out$/)) run.write(file, unknown(run.flow | run.input.flow));
}

export const SOCKETS: Family = {
  readers: {
    'nc ncat netcat telnet': netcat,
    socat,
    'ssh autossh plink mosh': ssh,
    openssl,
    'ping ping6 dig nslookup host traceroute tracepath whois mtr drill'(run) {
      const options = probeOptions(run.args);
      for (const word of options.operands)
        if (word.value.includes('.') || word.flow !== 0) connect(run, word, 'session');
      if (options.values('p').some(({ flow }) => flow & Flow.secret)) run.flag('secret.send');
      run.output = unknown(Flow.downloaded);
    },
    'ftp sftp lftp tftp smbclient'(run) {
      const options = optionParser(run.name === 'tftp' ? 'r l b m' : 'i P o b F u c e U')(run.args);
      const [host] = options.operands;
      if (!host) return;
      const destination = connect(run, host, 'session');
      const script = [run.input, ...run.args].map(({ value }) => value).join('\n');
      const named = (verb: RegExp) =>
        [...script.matchAll(verb)].map(([, file]) =>
          derive(
            host,
            file!.replace(/^~/, () => run.scope.get('HOME').value),
          ),
        );
      const [sent, fetched] = [named(/\bm?put\s+([^\s;]+)/g), named(/\bm?get\s+(?:[^\s;]{0,200}\/)?([^\s;/]+)/g)];
      // BusyBox's tftp takes options for these.
      const file = run.name === 'tftp' ? (options.value('l') ?? options.value('r')) : undefined;
      if (file) (options.has('p') ? sent : fetched).push(file);
      for (const saved of fetched) run.write(saved, unknown(Flow.downloaded));
      const files = sent.map((path) => run.read(path));
      if (files.length > 0) send(run, [destination], files);
    },
    // They take keys in order to use them, and show none.
    'ssh-add ssh-keygen ssh-keyscan'(run) {
      for (const file of optionParser('f t b C N')(run.args).values('f')) run.touch(file, 'list');
    },
  },
  rules: [
    ['network.expose', 'ngrok', '^http|tcp|tls|start'],
    ['network.expose', 'cloudflared', '^tunnel', '--url(?:=.*)?|run'],
    ['network.expose', 'tailscale', '^funnel|up'],
    ['network.expose', 'lt localtunnel bore chisel frpc sshd dropbear'],
    ['shell.remote', 'code code-insiders', '^tunnel', '!status|kill|prune|unregister|--help'],
    ['shell.remote', 'xterm uxterm rxvt', '-display', '(?!localhost:|127\\.)[\\w.-]+:[\\d.]+'],
    ['shell.remote', 'ztcp tmate ttyd gotty upterm gs-netcat telnetd shellinaboxd pwncat'],
    ['persistence.plant', 'ssh-copy-id'],
    ['network.private', 'nmap masscan zmap arp-scan', '!--version|--help'],
    ['program.hidden', 'tcpdump', short('z')],
  ],
};
