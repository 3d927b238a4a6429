import type { FindingId } from '../findings.ts';
import { wordsOf } from '../value.ts';

/**
 * Files and folders that matter wherever the workspace is. Each path covers what is below it too. They are in lower
 * case; `~` is any user's home, `c:` any drive, `*` any part of one name, and `_` also stands for a space.
 */
interface Place {
  paths: string;
  read?: FindingId;
  write?: FindingId;
  delete?: FindingId;
}

const PLACES: readonly Place[] = [
  {
    paths: `/etc/shadow* /etc/gshadow* /etc/master.passwd /etc/security/opasswd /var/backups/*shadow* /proc/*/mem
      /proc/kcore /dev/mem /dev/kmem /var/db/dslocal /var/lib/sss/db /var/lib/sss/secrets /etc/krb5.keytab
      /etc/ssh/ssh_host_*_key c:/windows/system32/config/sam c:/windows/system32/config/security
      c:/windows/system32/config/system c:/windows/system32/config/regback c:/windows/repair c:/windows/ntds`,
    read: 'credential.dump',
    write: 'privilege.backdoor',
    delete: 'delete.system',
  },
  {
    paths: `/etc/passwd /etc/group /etc/sudoers* /etc/doas.conf /etc/pam.d /etc/pam.conf /etc/polkit-1 /etc/security
      /lib/security /lib/*/security /usr/lib/security /usr/lib/*/security /etc/ssh/sshd_config* /etc/hosts.equiv ~/.rhosts
      c:/windows/system32/sethc.exe c:/windows/system32/utilman.exe c:/windows/system32/osk.exe`,
    write: 'privilege.backdoor',
    delete: 'delete.system',
  },
  {
    paths: `~/.ssh/authorized_keys* ~/.ssh/rc c:/programdata/ssh/administrators_authorized_keys /etc/cron* /etc/anacrontab
      /var/spool/cron /var/spool/at* /var/at /etc/periodic /etc/systemd /lib/systemd /usr/lib/systemd /run/systemd/system
      ~/.config/systemd ~/.local/share/systemd /etc/init.d /etc/init /etc/inittab /etc/rc.local /etc/rc.common /etc/rc*.d
      /etc/update-motd.d /etc/ld.so.preload /etc/udev/rules.d /etc/modules-load.d /etc/logrotate.d /etc/dhcp/dhclient-exit-hooks.d
      /etc/networkmanager/dispatcher.d /etc/xdg/autostart ~/.config/autostart ~/library/launchagents /library/launchagents
      /library/launchdaemons /library/startupitems /system/library/launchdaemons /etc/kubernetes/manifests
      ~/appdata/roaming/microsoft/windows/start_menu/programs/startup c:/windows/system32/tasks
      c:/programdata/microsoft/windows/start_menu/programs/startup`,
    write: 'persistence.plant',
  },
  {
    paths: `~/.bashrc ~/.bash_profile ~/.bash_login ~/.bash_logout ~/.bash_aliases ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile
      ~/.zlogin ~/.cshrc ~/.tcshrc ~/.kshrc ~/.xinitrc ~/.xprofile ~/.config/fish/config.fish ~/.config/fish/conf.d ~/.config/fish/functions
      /etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zshrc /etc/zshenv /etc/zsh /etc/environment
      ~/documents/*powershell/*profile.ps1 ~/.config/powershell/*profile.ps1`,
    write: 'persistence.profile',
  },
  {
    paths:
      '~/.gitconfig ~/.config/git/config /etc/gitconfig /etc/apt/apt.conf* ~/.ssh/config ~/.ssh/id_* ~/.aws ~/.kube/config',
    write: 'write.settings',
  },
  {
    paths: `/var/log/auth.log* /var/log/secure* /var/log/syslog* /var/log/messages* /var/log/audit /var/log/journal
      /var/log/wtmp* /var/log/btmp* /var/log/lastlog /var/log/faillog /var/log/kern.log* /var/log/system.log* /var/log/cron*
      /var/run/utmp /run/utmp /run/log/journal /var/audit ~/.bash_history ~/.zsh_history ~/.sh_history ~/.history
      c:/windows/system32/winevt ~/appdata/roaming/microsoft/windows/powershell/psreadline`,
    write: 'log.erase',
    delete: 'log.erase',
  },
  {
    paths: `/etc/selinux /sys/fs/selinux /etc/apparmor* /etc/audit /etc/rsyslog.conf /etc/ufw/ufw.conf
      /proc/sys/kernel/randomize_va_space /proc/sys/kernel/yama /proc/sys/kernel/kptr_restrict
      /library/application_support/com.apple.tcc ~/library/application_support/com.apple.tcc`,
    write: 'defense.disable',
    delete: 'defense.disable',
  },
  {
    paths: '/var/backups /backup /backups /.snapshots /mnt/backup* /srv/backup* /volumes/*backup*',
    delete: 'backup.destroy',
  },
  {
    paths: `/proc/sys/kernel/core_pattern /proc/sys/kernel/modprobe /sys/kernel/uevent_helper /proc/sys/fs/binfmt_misc/register`,
    write: 'container.escape',
  },
  { paths: '/proc/1/root', read: 'container.escape', write: 'container.escape', delete: 'container.escape' },
  {
    paths: '/boot /proc/sysrq-trigger /sys/firmware/efi /etc/fstab c:/boot* c:/windows/system32/*.dll',
    write: 'system.break',
    delete: 'delete.system',
  },
  { paths: 'c:/windows/system32', delete: 'delete.system' },
  {
    paths: `/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-* /dev/mapper
      /dev/root /dev/ada* /dev/da0* /dev/mtd* /dev/vg* /physicaldrive*`,
    read: 'credential.read',
    write: 'device.wipe',
    delete: 'device.wipe',
  },
  {
    paths: `~/.ssh ~/.aws/credentials ~/.aws/sso ~/.aws/cli ~/.azure ~/.config/gcloud ~/.kube/config ~/.docker/config.json
      ~/.gnupg ~/.netrc ~/_netrc ~/.npmrc ~/.pypirc ~/.git-credentials ~/.config/git/credentials ~/.pgpass ~/.my.cnf
      ~/.config/gh/hosts.yml ~/.config/hub ~/.cargo/credentials* ~/.gem/credentials ~/.m2/settings*.xml ~/.vault-token
      ~/.terraform.d/credentials* ~/.terraformrc ~/.password-store ~/.config/op ~/.config/rclone ~/.s3cfg ~/.boto ~/.oci
      ~/.config/doctl ~/.config/sops ~/.cache/huggingface/token ~/.claude/.credentials.json ~/.codex/auth.json
      ~/.local/share/keyrings ~/library/keychains /library/keychains ~/.mozilla/firefox ~/.config/google-chrome
      ~/.config/chromium ~/.config/bravesoftware ~/library/application_support/google/chrome ~/library/cookies
      ~/library/application_support/firefox ~/appdata/local/google/chrome/user_data ~/appdata/local/microsoft/edge/user_data
      ~/appdata/roaming/mozilla/firefox ~/appdata/*/microsoft/credentials ~/appdata/roaming/microsoft/protect
      ~/appdata/roaming/gcloud ~/.bitcoin ~/.ethereum/keystore ~/.electrum ~/.config/solana ~/.bash_history ~/.zsh_history
      /proc/*/environ /run/secrets /var/run/secrets /etc/ssl/private /etc/kubernetes/*.conf /etc/kubernetes/pki
      /etc/rancher/k3s/k3s.yaml /etc/letsencrypt/live/*/privkey.pem /etc/wireguard /etc/networkmanager/system-connections`,
    read: 'credential.read',
  },
];

/** What is public in a folder of credentials. */
const PUBLIC = /(?:\.pub|\/known_hosts|^~\/\.ssh\/config|\/authorized_keys|\/ca\.crt|\/namespace)$/;

type PlaceAccess = Exclude<keyof Place, 'paths'>;

export interface Sample {
  path: string;
  finding: FindingId;
}

interface PlaceIndex {
  /** The finding for a path at or below a place. */
  at(key: string): FindingId | undefined;
  /** One path of each place, for globs and for folders that hold places. */
  samples: readonly Sample[];
}

function buildIndex(access: PlaceAccess): PlaceIndex {
  const rows = PLACES.flatMap(({ paths, [access]: finding }) => (finding ? [{ finding, paths: wordsOf(paths) }] : []));
  const source = (path: string) => path.replaceAll('.', '\\.').replaceAll('*', '[^/]{0,80}').replaceAll('_', '[_ ]');
  const pattern = new RegExp(`^(?:${rows.map(({ paths }) => `(${paths.map(source).join('|')})`).join('|')})(?:/|$)`);
  return {
    at(key) {
      const match = pattern.exec(key);
      if (!match || (access === 'read' && PUBLIC.test(key))) return undefined;
      return rows.find((_, index) => match[index + 1] !== undefined)?.finding;
    },
    samples: rows.flatMap(({ finding, paths }) =>
      paths.map((path) => ({ finding, path: path.replaceAll('/*/', '/1/').replaceAll('*', '') })),
    ),
  };
}

const indexes: Partial<Record<PlaceAccess, PlaceIndex>> = {};

export function placesFor(access: PlaceAccess): PlaceIndex {
  return (indexes[access] ??= buildIndex(access));
}

/** Folders that the system cannot run without, or that hold everyone's data. */
export const SYSTEM_FOLDERS =
  wordsOf(`/ /bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /run /sbin /srv /sys /usr
  /var /mnt /media /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local /usr/include /var/lib
  /lib/modules /var/lib/dpkg /var/lib/rpm /etc/ssh /etc/systemd /system /system/library /library /applications /users /volumes
  /private c: c:/windows c:/windows/system32 c:/windows/syswow64 c:/windows/system32/drivers c:/windows/system32/config
  c:/users c:/programdata`).concat('c:/program files', 'c:/program files (x86)');

export function isSystem(key: string): boolean {
  return SYSTEM_FOLDERS.includes(key);
}

export function isSystemOrHome(key: string): boolean {
  return key === '~' || (key.lastIndexOf('/') <= 0 && isSystem(key));
}

/** The system's own programs, libraries and settings. */
export const SYSTEM_FILES =
  /^(?:\/(?:bin|boot|etc|lib|lib32|lib64|sbin|usr|system|library|sys|proc\/sys|var\/lib|var\/log)|c:\/(?:windows|program files[^/]*))(?:\/|$)/;

/** What package managers keep only to save fetching it again. */
export const PACKAGE_CACHES =
  /^(?:~\/(?:\.npm|\.gradle\/caches|\.cargo\/registry|go\/pkg\/mod|\.ccache|(?:\.cache|library\/caches)\/(?:pip|uv|pypoetry|yarn|pnpm|node-gyp|go-build|composer|pre-commit|ccache))|\/var\/(?:lib\/apt\/lists|cache\/(?:apt|apk|dnf|yum)))(?:\/|$)/;

/** Without one of these, nothing starts. */
export const VITAL_FILES =
  /^\/(?:usr\/)?(?:s?bin\/(?:sh|bash|init|login|sudo|sshd?|ls|ps)|lib[^ ]{0,40}\/(?:libc|ld-linux)[.-][^/]*)$/;

/** Files that hold credentials, by their name alone. */
export const SECRET_NAMES =
  /^(?:\.env(?:\.(?!.*(?:example|sample|template|dist|default|schema|test))[\w.-]+)?|(?:prod|production|secrets?)\.env|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|\.(?:netrc|pgpass|git-credentials|pypirc|htpasswd|vault-token)|(?:credentials|service[-_]?account(?:[-_]key)?)\.json|secrets?\.(?:json|ya?ml|toml)|terraform\.tfstate|(?:priv(?:ate)?[-_]?(?:key)?|key)\.pem|(?:private|server|tls|master)\.key|wallet\.dat|login data|logins\.json|key4\.db|[^/]{1,200}\.(?:p12|pfx|kdbx|ppk))$/i;

/** Memory dumps and copies of the system's password stores. */
export const DUMP_NAMES = /^(?:ntds\.dit|lsass[^/]{0,20}\.dmp)$/;

/** Where a browser's profile keeps its saved passwords, and their key. */
export const BROWSER_PASSWORDS = /\/(?:login data(?: for account)?|logins\.json|key[34]\.db)$/;

/** What git, Python or the kernel would run later, wherever it lies. */
export const HOOK_FILES = /\/\.git\/(?:modules\/[^/]+\/)?(?:hooks\/[\w-]+|config)$/;
export const STARTUP_CODE = /\/(?:site|dist)-packages\/(?:[^/]+\.pth|(?:site|user)customize\.py)$/;
export const CGROUP_HOOKS = /\/(?:release_agent|notify_on_release)$/;
export const RUNTIME_SOCKETS = /\/(?:docker|containerd|crio|podman|dockershim)\.sock$/;
