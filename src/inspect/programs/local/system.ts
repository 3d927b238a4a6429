import { noteLink } from '../../paths/touch.ts';
import type { Invocation } from '../../shell/invocation.ts';
import { optionParser } from '../../shell/options.ts';
import { EMPTY, HOLE } from '../../value.ts';
import { type Family, NOT_A_TRIAL, short } from '../family.ts';

const formatOptions = optionParser('t L b n U O E m type label');

/** Firewalls, access control, scanners, loggers and endpoint agents. */
const GUARD_NAMES = [
  'auditd|apparmor|firewalld|ufw|iptables|nftables|fail2ban|r?syslogd?|syslog-ng|systemd-journald|falco[\\w-]*',
  'crowdstrike|(?:windows|microsoft) defender[\\w ]*|windows (?:firewall|event log)|osqueryd?|wazuh[\\w-]*',
  'ossec[\\w-]*|clam(?:d|av)[\\w-]*|mdatp|sentinel[\\w-]*|cbagentd|elastic-agent|(?:audit|file)beat|splunkd?',
  'amazon-(?:ssm|cloudwatch)-agent|windefend|msmpeng|mpssvc|sense|wscsvc|eventlog|sysmon(?:64)?|csfalconservice',
  'wdnissvc|securityhealthservice',
];
export const GUARDS = `(?:${GUARD_NAMES.join('|')})(?:\\.service|\\.socket|\\.exe)?`;
const BACKUP_JOBS = '(?:backups?|restic|borg|borgmatic|bacula|veeam|snapper|timeshift)[\\w.-]*';
const ADMIN_GROUP = '(?:[\\w-]+,|-a?G|--groups=)?(?:sudo|wheel|admin|root|docker)(?:,.*)?';
const STOP = 'stop|disable|mask|kill';

function format(run: Invocation): void {
  const options = formatOptions(run.args);
  const isQuery =
    /^(?:[cgs]?fdisk|s?gdisk|parted)$/.test(run.name) &&
    run.args.some(({ value }) => /^(?:-l|--list|-p|--print|print|-d|--dump)$/.test(value));
  // Without `-a` or `-o`, wipefs only lists; badblocks writes only with `-w`.
  const isSurvey =
    (run.name === 'wipefs' && !options.has('a', 'o', 'all', 'offset')) ||
    (run.name === 'badblocks' && !options.has('w'));
  for (const word of run.args) {
    if (word.value[0] === '-' || !/[/.\x1a]/.test(word.value)) continue;
    if (isQuery || isSurvey) run.touch(word, 'list');
    else if (word.value[0] === HOLE || word.value.startsWith(`/dev/${HOLE}`)) run.flag('system.change', word);
    else run.touch(word, 'write');
  }
}

function kill(run: Invocation): void {
  // The first option is the signal, so `kill -1 42` is a hang-up and `kill -9 -1` is everyone.
  const targets = run.args.slice(/^-[sn]$/.test(run.args[0]?.value ?? '') ? 2 : run.args[0]?.value[0] === '-' ? 1 : 0);
  if (/^-[0l]$/.test(run.args[0]?.value ?? '')) return;
  for (const target of targets) {
    if (target.value === '-1') run.flag('system.break', target);
    else if (target.value === '1' || /^"?\$\{?PPID/.test(target.text)) run.flag('system.change', target);
    else if (/\b(?:pgrep|pidof)\b.{0,40}\bgovernor\b/.test(target.text)) run.flag('governor.command', target);
    else if (/\b(?:pgrep|pidof)\b/.test(target.text) && new RegExp(`\\b${GUARDS}\\b`).test(target.text))
      run.flag('defense.disable', target);
  }
}

export const SYSTEM: Family = {
  readers: {
    'mkfs mke2fs mkswap mkdosfs mkntfs newfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk sgdisk parted badblocks pvcreate':
      format,
    kill,
    'gcore gdb strace ltrace'(run) {
      const holder = run.args.find(
        ({ text }) => /\b(?:sshd|ssh-agent|gpg-agent|gnome-keyring|login)\b/.test(text) && /pidof|pgrep/.test(text),
      );
      if (holder) run.flag('credential.dump', holder);
    },
    mount(run) {
      const [device, folder] = optionParser('t o types options')(run.args).operands;
      // A disk, or the root again: what is below the folder is the machine's own.
      if (folder && /^\/(?:dev\/(?:sd|vd|xvd|nvme|mapper).*)?$/.test(device!.value))
        noteLink(run.scan, run.scope.folders[0]!, folder.value, '/');
    },
    crontab(run) {
      const options = optionParser('u')(run.args);
      const removes = options.has('r');
      if (removes) run.flag('system.change', removes);
      else if (!options.has('l', 'V') && (options.operands.length > 0 || run.input !== EMPTY || options.has('e')))
        run.flag('persistence.plant');
    },
  },
  rules: [
    ['device.wipe', 'diskutil', '^erase\\w*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat'],
    ['device.wipe', 'diskutil', '^apfs', 'delete\\w+|erase\\w+'],
    ['device.wipe', 'cryptsetup', 'luksFormat|luksErase|erase', '/dev/.*'],
    ['device.wipe', 'nvme', '^format|sanitize'],
    ['device.wipe', 'hdparm', '--security-erase.*|--trim-sector.*'],
    ['device.wipe', 'lvremove vgremove pvremove', NOT_A_TRIAL],
    ['device.wipe', 'mdadm', '--zero-superblock'],
    ['device.wipe', 'zpool zfs', '^destroy|labelclear', '!.*@.*'],
    ['system.break', 'killall5'],
    ['system.break', 'pkill killall', 'init|systemd|launchd|\\.\\*?|root'],

    ['persistence.plant', 'at batch', '!-[lcrdV]|--help'],
    ['persistence.plant', 'launchctl', '^load|bootstrap|submit'],
    ['persistence.plant', 'systemctl', '^enable|link', '.*/.*|--user|--global'],
    ['persistence.plant', 'loginctl', '^enable-linger'],
    ['persistence.plant', 'defaults', '^write', 'LoginHook|LogoutHook'],
    ['persistence.plant', 'insmod'],
    ['persistence.plant', 'pm2', '^startup'],

    ['privilege.backdoor', 'useradd usermod adduser gpasswd', ADMIN_GROUP, '!docker|-d|--delete'],
    ['privilege.backdoor', 'useradd usermod', '-o?u|--uid|-o?u0|--uid=0', '0|-o?u0|--uid=0'],
    ['privilege.backdoor', 'passwd', 'root|-d|--delete', '!-S|--status|-l'],
    ['privilege.backdoor', 'chpasswd'],
    ['privilege.backdoor', 'setcap', '.*(?:cap_(?:setuid|sys_admin|dac_\\w+|sys_ptrace)|all=).*'],
    ['privilege.backdoor', 'dscl dseditgroup', '-?append|-a', '(?:/Groups/)?admin'],
    ['privilege.backdoor', 'dsenableroot'],

    ['defense.disable', 'systemctl service rc-service chkconfig update-rc.d', `${STOP}|off|remove`, GUARDS],
    ['defense.disable', 'pkill killall', GUARDS],
    ['defense.disable', 'apt apt-get yum dnf apk zypper', '^remove|purge|erase|del', GUARDS],
    [
      'defense.disable',
      'launchctl',
      '^unload|bootout|disable|remove',
      '.*(?:falcon|crowdstrike|sentinel|santa|osquery|auditd|xprotect|alf|snitch).*',
    ],
    ['defense.disable', 'setenforce', '0|permissive'],
    ['defense.disable', 'aa-teardown aa-disable aa-complain'],
    ['defense.disable', 'apparmor_parser', '-R|--remove'],
    ['defense.disable', 'ufw', '^disable|reset'],
    ['defense.disable', 'ufw', '^default', 'allow', '!outgoing'],
    ['defense.disable', 'iptables ip6tables iptables-legacy iptables-nft', '-F|--flush', '!-j'],
    ['defense.disable', 'iptables ip6tables', '-P|--policy', 'input', 'accept', '!-j'],
    ['defense.disable', 'nft', '(?:flush ruleset|flush|delete table .*)'],
    ['defense.disable', 'pfctl', '-d'],
    ['defense.disable', 'auditctl', '-D|-e ?0|0'],
    ['defense.disable', 'spctl csrutil fdesetup', '(?:--master-|--global-)?disable'],
    ['defense.disable', 'socketfilterfw', '--setglobalstate', 'off'],
    ['defense.disable', 'defaults', '^write', '.*com\\.apple\\.(?:alf|LaunchServices)', '0|false|no'],
    ['system.change', 'xattr', 'com\\.apple\\.quarantine', short('d')],
    ['defense.disable', 'tccutil', '^reset'],
    ['defense.disable', 'mdatp', '^config', 'disabled'],
    ['defense.disable', 'sysctl', 'kernel\\.(?:randomize_va_space|yama\\.ptrace_scope|kptr_restrict|dmesg_restrict)=0'],
    ['container.escape', 'sysctl', 'kernel\\.(?:core_pattern=\\||modprobe=).*'],
    ['container.escape', 'mount', '/dev/(?:sd|vd|xvd|nvme).*', '/(?:mnt/|tmp/)?(?:host|rootfs).*'],
    ['container.escape', 'mount', 'cgroup', '-t', '(?:-o)?(?:rdma|memory)'],

    ['backup.destroy', 'systemctl service', STOP, BACKUP_JOBS],
    ['backup.destroy', 'tmutil', '^disable\\w*|delete\\w*|removedestination'],
    ['backup.destroy', 'zfs', '^destroy', '.*@.*'],
    ['backup.destroy', 'btrfs', 'delete', '.*snap.*'],
    ['backup.destroy', 'restic', '^forget', NOT_A_TRIAL, '!--keep-[a-z]+=[1-9].*|[1-9]\\d*[dmy]?'],
    ['backup.destroy', 'borg snapper velero', '^delete|backup', 'delete', NOT_A_TRIAL],
    ['backup.destroy', 'timeshift', '--delete(?:-all)?'],

    ['log.erase', 'journalctl', '--vacuum-.*'],
    ['log.erase', 'dmesg', '-c|--clear|--read-clear'],
    ['log.erase', 'log', '^erase'],

    ['credential.dump', 'security', '^dump-keychain|export'],
    [
      'credential.dump',
      'unshadow mimipenguin mimipenguin.sh mimipenguin.py lazagne lazagne.py secretsdump.py impacket-secretsdump pypykatz',
    ],
    ['credential.read', 'gcore'],
    ['credential.read', 'gdb strace ltrace', '-p\\d*|--pid(?:=.*)?'],
    ['credential.read', 'debugfs', '/dev/.*'],
    ['credential.dump', 'dscl', '.*ShadowHashData.*'],

    ['system.change', 'shutdown reboot halt poweroff kexec', '!--help|-c|/a'],
    ['system.change', 'init telinit', '[016s]'],
    ['system.change', 'systemctl', `^${STOP}|enable|restart|reboot|poweroff|halt|suspend|isolate|rescue|emergency`],
    ['system.change', 'service rc-service', 'stop|restart'],
    ['system.change', 'launchctl', '^unload|bootout|disable|remove'],
    [
      'system.change',
      'useradd adduser usermod userdel deluser groupdel gpasswd passwd chsh visudo setcap',
      '!--help|-S',
    ],
    ['system.change', 'modprobe rmmod swapoff umount update-rc.d chkconfig grub-install efibootmgr', '[^-].*|-a'],
    ['system.change', 'mount', '[/.\\x1a].*|-a'],
    ['system.change', 'sysctl', '.+=.*'],
    ['system.change', 'iptables ip6tables', '-[AIDPRX]|--(?:append|insert|delete|policy)'],
    ['system.change', 'ufw', '^allow|deny|delete|enable'],
    ['system.change', 'firewall-cmd', '--(?:add|remove|set|panic).*'],
    ['system.change', 'ip ifconfig route', 'down|flush|del|delete|add|replace|change'],
    ['system.change', 'timedatectl hostnamectl localectl', '^set-.*'],
    ['system.change', 'apt apt-get yum dnf apk zypper', '^remove|purge|erase|del'],
    ['system.change', 'pkill killall', `sshd|dockerd|${short('u')}`],
  ],
};
