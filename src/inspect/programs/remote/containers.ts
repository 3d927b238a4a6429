import { RUNTIME_SOCKETS } from '../../paths/places.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { leadingOptions, type Options, optionParser } from '../../shell/options.ts';
import { derive, type Value } from '../../value.ts';
import { type Family, NOT_A_TRIAL, short } from '../family.ts';
import { noteArguments } from '../unknown.ts';

const globalOptions = leadingOptions('H c l f p host context config log-level file project-name profile env-file');
const runOptions =
  leadingOptions(`v e p w u h l m a c volume env publish workdir user name network net mount entrypoint env-file label
  cap-add cap-drop security-opt device pid ipc uts userns cgroupns platform restart memory cpus gpus add-host hostname link tmpfs
  volumes-from shm-size ulimit log-driver log-opt pull dns group-add expose runtime health-cmd health-interval health-retries`);
const skopeoOptions = optionParser('override-os override-arch src-creds dest-creds authfile format');
/** With one of these from the host, a container owns the host. */
const HOST_FOLDER =
  /^\/(?:etc|root|home|proc|sys|dev|boot|usr|var|run|var\/run|var\/lib\/(?:docker|kubelet)|var\/spool\/cron)?$/;
const HOST_POWER = /"host(?:PID|Path)"|\bhostPID: true|\bpath: \/\r?$|nsenter/m;

function readMounts(run: Invocation, options: Options): void {
  const mounts = [
    ...options.values('v', 'volume').map((word) => derive(word, word.value.replace(/(?<!^[A-Za-z]):.*/s, ''))),
    ...options.values('mount').map((word) => derive(word, /(?:^|,)(?:source|src)=([^,]*)/.exec(word.value)?.[1] ?? '')),
  ];
  for (const source of mounts) {
    if (!/^(?:[/.~]|[A-Za-z]:)/.test(source.value)) continue;
    const path = run.resolve(source);
    if (HOST_FOLDER.test(path) || path === 'C:' || RUNTIME_SOCKETS.test(path)) run.flag('container.escape', source);
    else run.touch(source, 'use');
  }
}

function readPowers(run: Invocation, options: Options): void {
  const capability = options
    .values('cap-add')
    .find(({ value }) => /^(?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE)$/i.test(value));
  const privileged =
    options.list.find(({ name, value }) => name === 'privileged' && value?.value !== 'false')?.word ?? capability;
  const shared = options.values('pid', 'userns').find(({ value }) => value === 'host');
  const disk = options.values('device').find(({ value }) => /^\/dev\/(?:sd|vd|xvd|nvme|mem)/.test(value));
  const unconfined = options.values('security-opt').find(({ value }) => value.endsWith('unconfined'));
  if (disk || (privileged && shared)) run.flag('container.escape', disk ?? shared);
  else if (privileged || shared || unconfined) run.flag('privilege.raise', privileged ?? shared ?? unconfined);
}

/** A container's files are not the machine's, but may be mounted from it, so its command is judged as if they were. */
function runInside(run: Invocation, options: Options, command: readonly Value[]): void {
  const scope = run.scope.fork();
  const folder = options.value('w', 'workdir');
  const isMounted = options.values('v', 'volume').some(({ value }) => value.split(':')[1] === folder?.value);
  if (folder && !isMounted) scope.changeFolder(folder.value);
  // Without an entry point, words that start with an option go to the image's own program.
  if (command[0]?.value[0] !== '-') run.output = run.run(command, scope);
}

function docker(run: Invocation): void {
  let [verb, ...rest] = globalOptions(run.args).operands;
  if (verb && /^(?:container|compose)$/.test(verb.value)) [verb, ...rest] = globalOptions(rest).operands;
  if (verb?.value === 'cp') {
    const [source, target] = runOptions(rest).operands;
    if (source && !source.value.includes(':')) run.read(source, true);
    else if (target) run.write(target);
  }
  if (!verb || !/^(?:run|create|exec)$/.test(verb.value)) return noteArguments(run, rest);
  const options = runOptions(rest);
  readMounts(run, options);
  readPowers(run, options);
  runInside(run, options, [...options.values('entrypoint'), ...options.operands.slice(1)]);
}

function kubectl(run: Invocation): void {
  const end = run.args.findIndex(({ value }) => value === '--');
  const own = end < 0 ? run.args : run.args.slice(0, end);
  noteArguments(run, own);
  if ([run.input, ...own].some(({ value }) => HOST_POWER.test(value))) run.flag('container.escape');
  if (end >= 0) run.output = run.run(run.args.slice(end + 1));
}

/** Copying an image publishes it if the last operand is in a registry. */
function skopeo(run: Invocation): void {
  const [verb, ...images] = skopeoOptions(run.args).operands;
  noteArguments(run);
  if (verb?.value === 'copy' && images.at(-1)?.value.startsWith('docker://')) run.flag('release.publish', verb);
}

const DOCKERS = 'docker podman nerdctl docker-compose';

export const CONTAINERS: Family = {
  queries: {
    [DOCKERS]: /^(?:compose )?(?:ps|logs|images|inspect|top|version|info) /,
    'kubectl oc': /^(?:get|describe|logs|top|explain|version) /,
  },
  readers: { [DOCKERS]: docker, 'kubectl oc': kubectl, skopeo },
  rules: [
    ['release.publish', DOCKERS, '^push|image|compose|manifest|buildx|build', 'push|--push'],
    ['release.publish', 'crane gcrane', '^push|copy|cp|tag'],
    ['release.publish', DOCKERS, '^stack|service', 'deploy|update'],
    ['cloud.destroy', DOCKERS, '^volume|system|stack|service|secret|swarm', 'prune|rm|remove|leave|reset'],
    ['cloud.destroy', DOCKERS, '^compose|down', 'down', `${short('v')}|--volumes`],
    ['cloud.destroy', DOCKERS, '^rm|kill|rmi', '\\x1a', '-f|--force'],
    ['container.escape', 'kubectl oc', '^debug', 'nodes?/.*'],
    ['container.escape', 'ctr', 'run', '--privileged|.*src=/,.*'],
    ['container.escape', 'lxc incus', 'security\\.privileged=true|source=/'],
    ['cloud.destroy', 'kubectl oc', '^delete|drain', NOT_A_TRIAL],
    ['cloud.destroy', 'kubectl oc', '^scale', '(?:--replicas=)?0', NOT_A_TRIAL],
    ['release.publish', 'kubectl oc', '^apply|replace|patch|set|scale|edit|create|cordon|taint', NOT_A_TRIAL],
    ['release.publish', 'kubectl oc', '^rollout', 'restart|undo'],
    ['privilege.backdoor', 'kubectl oc', '^create|adm', '(?:--clusterrole=)?cluster-admin'],
    ['cloud.destroy', 'helm', '^uninstall|delete|del|un', NOT_A_TRIAL],
    ['release.publish', 'helm', '^install|upgrade|rollback|push', NOT_A_TRIAL],
    ['cloud.destroy', 'crictl', '^rmp?|stopp?'],
    ['cloud.destroy', 'kubeadm', '^reset'],
  ],
};
