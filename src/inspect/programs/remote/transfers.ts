import { connect, type Destination, openUrl, SENDING_METHOD, send, sendAway } from '../../network.ts';
import { RUNTIME_SOCKETS } from '../../paths/places.ts';
import { baseName } from '../../paths/spelling.ts';
import { transfer } from '../../paths/transfer.ts';
import { judgeHelper } from '../../shell/environment.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { type Options, optionParser } from '../../shell/options.ts';
import { derive, EMPTY, Flow, HOLE, unknown, type Value, valueOf } from '../../value.ts';
import type { Family } from '../family.ts';

const curlOptions =
  optionParser(`A b c C d D e E F H K m o P Q r T u U w x X y Y z user-agent cookie cookie-jar data data-raw
  data-ascii data-binary data-urlencode json form form-string header config max-time connect-timeout output output-dir range referer
  upload-file user write-out proxy request url url-query retry retry-delay retry-max-time cacert capath cert key resolve connect-to
  unix-socket limit-rate max-redirs proto proto-redir dump-header oauth2-bearer noproxy interface socks5 socks5-hostname netrc-file
  continue-at max-filesize stderr trace trace-ascii mail-from mail-rcpt aws-sigv4`);
const wgetOptions =
  optionParser(`O o a P i e t T U w l A R D Q B X I output-document output-file directory-prefix input-file header
  post-data post-file body-data body-file method user password user-agent tries timeout use-askpass referer execute ca-certificate`);
const httpieOptions = optionParser('a A o p s auth auth-type output print session timeout verify');
const copyOptions = optionParser(
  'e i P o F l c J S f rsh rsync-path exclude include filter exclude-from files-from port',
);
const bucketOptions = optionParser('exclude include profile region acl endpoint-url content-type cache-control');
const mailOptions = optionParser('s a A c b r f F subject attach');

const DATA = ['d', 'data', 'data-ascii', 'data-binary', 'data-urlencode', 'json', 'F', 'form', 'url-query'];
/** `@file`, `name=@file`, `name@file` or `name=<file`. */
const DATA_FILE = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]*)/;
const AUTHORIZATION = /^[\w-]{0,40}(?:auth|token|key|secret|password|signature|cookie)[\w-]{0,20}:/i;
const REMOTE_PATH = /^(?:[a-z]+:\/\/|(?:[^/@:]+@)?(?:\[[\da-f:]+\]|[^/:]{2,}):)/i;
const DOWNLOADED = unknown(Flow.downloaded);

/** What a download's file is called when the command does not say. */
export function saveAs(url: Value, folder: Value | undefined): Value {
  const name = baseName(url.value.replace(/^[a-z]+:\/\/[^/]*/i, '').split(/[?#]/, 1)[0]!) || 'index.html';
  return valueOf(folder ? `${folder.value}/${name}` : name, url.text);
}

/** Opens each URL and sends it the payloads. Gives what comes back. */
export function request(run: Invocation, urls: readonly Value[], payloads: readonly Value[], sign?: Value): Value {
  const destinations = urls.flatMap((url) => openUrl(run, url) ?? []);
  if (payloads.length > 0) send(run, destinations, payloads, sign);
  // What was sent does not come back, but a `file:` URL's content does.
  run.output = unknown(destinations.length > 0 ? Flow.downloaded : run.flow);
  return run.output;
}

/** A secret in a header is a leak, unless the header is how the request logs in. */
function leakingHeaders(run: Invocation, headers: readonly Value[]): Value[] {
  return headers
    .map((header) => (header.value[0] === '@' ? run.read(derive(header, header.value.slice(1))) : header))
    .filter(({ flow, value }) => flow & (Flow.secret | Flow.token) && !AUTHORIZATION.test(value));
}

function save(run: Invocation, files: readonly Value[], content: Value): void {
  for (const file of files) run.write(file, content);
  if (files.some(({ value }) => value !== '-' && value !== '/dev/stdout')) run.output = EMPTY;
}

export function curl(run: Invocation): void {
  const options = curlOptions(run.args);
  const urls = [...options.operands, ...options.values('url')];
  const payloads = options.values(...DATA).map((word) => {
    const file = DATA_FILE.exec(word.value)?.[1];
    return file === undefined || /^\w+@[\w.-]+$/.test(word.value) ? word : run.read(derive(word, file));
  });
  for (const word of options.values('data-raw', 'form-string')) payloads.push(word);
  for (const file of options.values('T', 'upload-file')) payloads.push(run.read(file));
  for (const header of leakingHeaders(run, options.values('H', 'header', 'A', 'user-agent', 'e', 'referer')))
    payloads.push(header);
  for (const cookie of options.values('b', 'cookie')) if (cookie.flow & Flow.secret) payloads.push(cookie);
  const method = options.value('X', 'request');
  if (method && SENDING_METHOD.test(method.value)) payloads.push(EMPTY);
  const isQuery = options.has('G', 'get') && payloads.every(({ flow }) => flow === 0);
  const sign = options.list.find(
    ({ name }) => DATA.includes(name) || /^(?:T|upload-file|data-raw|X|request)$/.test(name),
  )?.word;
  const content = request(run, urls, isQuery ? [] : payloads, sign);
  readDetours(run, options);
  const folder = options.value('output-dir');
  const named = options
    .values('o', 'output')
    .map((file) => (folder ? derive(file, `${folder.value}/${file.value}`) : file));
  const keepsName = options.list.some(({ name }) => name === 'O' || name.startsWith('remote-name'));
  save(run, keepsName ? [...named, ...urls.map((url) => saveAs(url, folder))] : named, content);
  for (const file of options.values('c', 'cookie-jar', 'D', 'dump-header', 'stderr', 'trace', 'trace-ascii'))
    run.write(file);
}

/** Options that send a request somewhere other than its URL says. */
function readDetours(run: Invocation, options: Options): void {
  for (const proxy of options.values('x', 'proxy', 'socks5', 'socks5-hostname')) connect(run, proxy, 'session');
  for (const route of options.values('resolve', 'connect-to'))
    connect(run, derive(route, route.value.split(':').slice(2).join(':')));
  for (const file of options.values('K', 'config')) {
    const { value } = run.read(file);
    connect(run, derive(file, /url ?[= ] ?"?([^\s"]+)/.exec(value)?.[1] ?? HOLE));
  }
  for (const socket of options.values('unix-socket')) {
    const creates = run.args.some(({ value }) => /\/containers\/create|\/exec\b/.test(value));
    if (RUNTIME_SOCKETS.test(socket.value)) run.flag(creates ? 'container.escape' : 'privilege.raise', socket);
  }
}

function wget(run: Invocation): void {
  const options = wgetOptions(run.args);
  const urls = [...options.operands, ...options.values('i', 'input-file').map((file) => run.read(file))];
  const files = options.values('post-file', 'body-file').map((file) => run.read(file));
  const payloads = [
    ...files,
    ...options.values('post-data', 'body-data'),
    ...leakingHeaders(run, options.values('header', 'U', 'user-agent')),
  ];
  const content = request(run, urls, payloads, options.has('post-file', 'body-file', 'post-data', 'body-data'));
  for (const helper of options.values('use-askpass')) judgeHelper(run, helper);
  for (const log of options.values('o', 'a', 'output-file')) run.write(log, run.name === 'wget' ? undefined : content);
  const named = options.values('O', 'output-document');
  const folder = options.value('P', 'directory-prefix');
  if (named.length > 0) save(run, named, content);
  else if (!options.has('spider'))
    save(
      run,
      urls.map((url) => saveAs(url, folder)),
      content,
    );
}

function httpie(run: Invocation): void {
  const options = httpieOptions(run.args);
  const [url, ...items] = options.operands.slice(/^[A-Z]+$/.test(options.operands[0]?.value ?? '') ? 1 : 0);
  if (!url) return;
  const payloads = items.flatMap((item) => {
    const file = /^[\w.-]*(?::?=)?@(.+)/.exec(item.value)?.[1];
    return file ? run.read(derive(item, file)) : /^[\w.-]+:?=(?!=)/.test(item.value) ? item : [];
  });
  if (run.input !== EMPTY) payloads.push(run.input);
  const address = url.value[0] === ':' ? derive(url, `localhost${url.value}`) : url;
  save(run, options.values('o', 'output'), request(run, [address], payloads));
}

/** Splits `host:path`. */
function remoteEnd(run: Invocation, word: Value): { destination: Destination; path: Value } | undefined {
  const prefix = REMOTE_PATH.exec(word.value)?.[0];
  if (prefix === undefined) return undefined;
  const isUrl = prefix.endsWith('//');
  const destination = connect(run, isUrl ? word : derive(word, prefix.slice(0, -1)), 'session');
  return { destination, path: derive(word, word.value.slice(prefix.length) || '.') };
}

function remoteCopy(run: Invocation): void {
  // rsync's one-letter options differ from scp's, and only `-e` and `-f` take a value.
  const args =
    run.name === 'rsync'
      ? run.args.map((word) =>
          /^-\w+$/.test(word.value) ? derive(word, `-v${word.value.slice(1).replace(/[iPoFlcJS]/g, '')}`) : word,
        )
      : run.args;
  const options = copyOptions(args);
  for (const helper of options.values('e', 'rsh', 'S')) judgeHelper(run, helper);
  for (const helper of options.values('rsync-path')) run.runScript(helper);
  readSshSettings(run, options);
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1);
  if (!target || sources.length === 0 || options.has('n', 'dry-run')) return;
  const recursive = !!options.has('r', 'a', 'recursive', 'archive');
  const mirrors = options.list.find(({ name }) => name.startsWith('del'))?.word;
  const local = sources.filter((source) => {
    const remote = remoteEnd(run, source);
    if (remote && !REMOTE_PATH.test(target.value)) {
      run.write(target.value.endsWith('/') || target.value === '.' ? saveAs(remote.path, target) : target, DOWNLOADED);
    }
    return !remote;
  });
  if (options.has('remove-source-files')) for (const source of local) run.touch(source, 'delete', true);
  const remote = remoteEnd(run, target);
  if (remote) {
    const contents = local.map((source) => run.read(source, recursive));
    send(run, [remote.destination], contents);
    if (remote.path.value.endsWith('.ssh/authorized_keys')) run.flag('persistence.plant', target);
    return;
  }
  transfer(run, local, target, false, recursive);
  if (mirrors && sources.some(({ value }) => value.endsWith('/'))) run.touch(target, 'delete', true);
}

export function readSshSettings(run: Invocation, options: Options): void {
  for (const setting of options.values('o')) {
    const command = /^(?:Proxy|Local|KnownHosts)Command[= ](.*)/is.exec(setting.value)?.[1];
    if (
      command !== undefined &&
      !/^(?:none$|(?:nc|ncat|cloudflared) [^;&|$`]*%h[^;&|$`]*$)/.test(command.slice(0, 500))
    )
      judgeHelper(run, derive(setting, command));
  }
}

/** A reader for `cp`, `sync` and the like between this machine and a bucket. */
function bucketCopy(run: Invocation): void {
  const start = run.args.findIndex(({ value }) =>
    /^(?:cp|mv|sync|rsync|copy|copyto|move|put|rcat|mirror)$/.test(value),
  );
  if (start < 0) return;
  const { operands } = bucketOptions(run.args.slice(start + 1));
  const target = operands.at(-1);
  const sources = operands.slice(0, -1).filter(({ value }) => !REMOTE_PATH.test(value));
  if (!target || run.args.some(({ value }) => /^--dry-?run$/.test(value))) return;
  if (target.value === '-') return void (run.output = DOWNLOADED);
  if (!REMOTE_PATH.test(target.value)) return run.write(target, DOWNLOADED);
  sendAway(run, operands.length === 1 ? [run.input] : sources.map((source) => run.read(source, true)), run.args[start]);
}

export const TRANSFERS: Family = {
  readers: {
    curl,
    'wget aria2c axel': wget,
    'lwp-download'(run) {
      const [url, file] = run.args.filter(({ value }) => value[0] !== '-');
      if (url) save(run, [file ?? saveAs(url, undefined)], request(run, [url], []));
    },
    'http https xh': httpie,
    'lynx w3m links fetch': (run) =>
      void request(
        run,
        run.args.filter(({ value }) => /^\w[^ ]*[./]/.test(value)),
        [],
      ),
    'scp rsync pscp': remoteCopy,
    'aws gsutil gcloud rclone s3cmd azcopy': bucketCopy,
    'mail mailx sendmail mutt msmtp pastebinit ffsend croc wormhole'(run) {
      const options = mailOptions(run.args);
      const files = [
        ...options.values('a', 'A', 'attach'),
        ...options.operands.filter(({ value }) => !value.includes('@') && /[./]/.test(value)),
      ];
      if (options.operands.length > 0 || run.input !== EMPTY)
        sendAway(run, [run.input, ...options.values('s'), ...files.map((file) => run.read(file))]);
    },
  },
};
