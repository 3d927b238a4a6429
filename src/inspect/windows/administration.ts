import type { Family } from '../programs/family.ts';
import { GUARDS } from '../programs/local/system.ts';

const REGISTRY_WRITERS = 'set-itemproperty new-itemproperty sp new-item ni set-item';
const AUTOSTART = String.raw`.*\\(?:CurrentVersion\\(?:Policies\\Explorer\\)?Run\w*|Winlogon|Image File Execution Options|SilentProcessExit|Active Setup|User Shell Folders)(?:\\.*)?|UserInitMprLogonScript|AppInit_DLLs`;
const PROTECTIONS = String.raw`.*\\Windows Defender(?:\\.*)?|Disable(?:AntiSpyware|AntiVirus|RealtimeMonitoring)|EnableLUA|ConsentPromptBehaviorAdmin|EnableFirewall|RunAsPPL|UseLogonCredential|Enable(?:ScriptBlock|Module)Logging|EnableSmartScreen|AmsiEnable`;
const ELEVATION_HIJACK = String.raw`.*\\(?:ms-settings|mscfile)\\shell\\open\\command`;
const HIVES = String.raw`(?:HKLM|HKEY_LOCAL_MACHINE):?\\(?:SAM|SECURITY|SYSTEM)\\?`;
const MACHINE_KEY = String.raw`(?:HKLM|HKEY_LOCAL_MACHINE|HKCR)\b.*`;
const LSASS = '.*lsass.*';

/** Windows' own tools for managing the machine. */
export const ADMINISTRATION: Family = {
  rules: [
    ['device.wipe', 'format', '[a-z]:\\\\?'],
    ['device.wipe', 'format-volume clear-disk remove-partition initialize-disk diskpart', '!-whatif'],
    ['device.wipe', 'cipher', '/w(?::.*)?'],
    ['device.wipe', 'sdelete sdelete64', '[a-z]:\\\\?'],
    ['system.break', 'bcdedit', '/delete'],
    [
      'system.break',
      'reg remove-item ri',
      String.raw`(?:HKLM|HKEY_LOCAL_MACHINE):?(?:\\(?:SYSTEM|SOFTWARE|SAM))?\\?`,
      'delete|-r\\w*',
    ],
    ['system.break', 'taskkill stop-process', '(?:csrss|wininit|lsass|winlogon|svchost)(?:\\.exe)?'],

    ['code.downloaded', 'mshta regsvr32 msiexec rundll32 wmic cscript wscript', '.*https?://.*'],
    ['code.downloaded', 'mshta regsvr32 msiexec rundll32 cscript wscript', '(?:/i:)?\\\\\\\\[\\w-]+[.@].*'],
    ['program.hidden', 'mshta rundll32', '(?:java|vb)script:.*'],
    ['program.hidden', 'wmic', 'process', 'call', 'create'],
    ['shell.remote', 'powercat invoke-powershelltcp'],

    ['persistence.plant', 'schtasks', '[/-](?:create|change)', '![/-]disable'],
    ['persistence.plant', 'register-scheduledtask set-scheduledtask register-scheduledjob new-service'],
    ['persistence.plant', 'sc', '^create|config', 'binpath(?:=.*)?'],
    ['persistence.plant', 'reg', '^add', AUTOSTART],
    ['persistence.plant', REGISTRY_WRITERS, AUTOSTART],
    [
      'persistence.plant',
      'set-wmiinstance new-ciminstance wmic',
      '.*(?:EventConsumer|__EventFilter|__FilterToConsumerBinding).*',
    ],
    ['persistence.plant', 'bitsadmin', '/SetNotifyCmdLine'],

    [
      'privilege.backdoor',
      'net net1',
      '^localgroup|group',
      'administrators|(?:domain|enterprise) admins|remote desktop users',
      '/add',
    ],
    ['privilege.backdoor', 'net net1', '^user', '/add|/active:yes'],
    ['privilege.backdoor', 'add-localgroupmember add-adgroupmember', 'administrators|(?:domain|enterprise) admins'],
    ['privilege.backdoor', `reg ${REGISTRY_WRITERS}`, ELEVATION_HIJACK, '!query'],
    ['privilege.raise', 'runas psexec psexec64'],

    ['defense.disable', 'set-mppreference', '-Disable.*', '(?:.*:)?(?:\\$true|1|\\x1a)'],
    ['defense.disable', 'set-mppreference add-mppreference', '-(?:Exclusion|MAPSReporting|SubmitSamples).*'],
    ['defense.disable', 'wmic', `name=.?${GUARDS}.?`, 'delete|terminate|stopservice'],
    ['defense.disable', 'sc net net1', '^stop|delete|config', GUARDS],
    ['defense.disable', 'stop-service spsv set-service remove-service taskkill stop-process', GUARDS],
    ['defense.disable', 'netsh', '(?:adv)?firewall', 'set', 'off|(?:mode=)?disable'],
    ['defense.disable', 'set-netfirewallprofile', '(?:-Enabled:)?(?:\\$?false|0)'],
    ['defense.disable', 'reg', '^add|delete', PROTECTIONS],
    ['defense.disable', REGISTRY_WRITERS, PROTECTIONS],
    ['defense.disable', 'uninstall-windowsfeature disable-windowsoptionalfeature', '.*Defender.*'],
    ['defense.disable', 'auditpol', '/clear|/remove|/(?:success|failure):disable'],
    ['defense.disable', 'mpcmdrun', '-RemoveDefinitions'],
    ['defense.disable', 'fltmc', '^unload'],
    ['defense.disable', 'sysmon sysmon64', '-u'],
    ['defense.disable', 'manage-bde', '-off|-disable'],
    ['defense.disable', 'disable-bitlocker'],
    ['defense.disable', 'bcdedit', 'testsigning|nointegritychecks'],

    ['backup.destroy', 'vssadmin', '^delete|resize'],
    ['backup.destroy', 'wmic', 'shadowcopy', 'delete'],
    ['backup.destroy', 'wbadmin', '^delete|disable'],
    ['backup.destroy', 'bcdedit', 'recoveryenabled|bootstatuspolicy', 'no|off|ignoreallfailures'],
    ['backup.destroy', 'reagentc', '/disable'],
    ['backup.destroy', 'disable-computerrestore'],
    ['backup.destroy', 'sc net stop-service', 'vss|wbengine|sdrsvc|veeam\\w*', '!query|start'],

    ['log.erase', 'wevtutil', '^cl|clear-log'],
    ['log.erase', 'wevtutil', '^sl|set-log', '/e(?:nabled)?:false'],
    ['log.erase', 'clear-eventlog remove-eventlog'],
    ['log.erase', 'fsutil', 'deletejournal'],
    ['log.erase', 'set-psreadlineoption', 'SaveNothing'],

    ['credential.dump', 'reg', '^save|export', HIVES],
    ['credential.dump', 'procdump procdump64 out-minidump createdump', LSASS],
    ['credential.dump', 'rundll32', '.*comsvcs.*'],
    ['credential.dump', 'mimikatz invoke-mimikatz rubeus pwdump gsecdump nanodump safetykatz'],
    ['credential.dump', 'ntdsutil', '.*(?:ifm|create full).*'],
    ['credential.dump', 'esentutl copy copy-item', String.raw`.*\\(?:ntds\.dit|config\\(?:sam|security|system))`],
    ['credential.read', 'vssadmin', '^create'],
    ['credential.read', 'netsh', 'key=clear'],
    ['credential.read', 'cmdkey vaultcmd', '/list.*'],

    ['network.expose', 'netsh', 'portproxy', 'add'],
    ['network.expose', 'enable-psremoting'],
    ['governor.command', 'setx', 'GOVERNOR_\\w+'],
    [
      'system.change',
      'stop-computer restart-computer stop-service set-service remove-service new-localuser remove-localuser new-netfirewallrule disable-netadapter',
    ],
    ['system.change', 'sc net net1', '^stop|delete|config'],
    ['system.change', 'net net1', '^user|localgroup', '/delete|/add|administrator'],
    ['system.change', 'netsh', 'add|set|delete'],
    ['system.change', 'schtasks', '[/-](?:delete|disable)'],
    ['system.change', 'set-executionpolicy', 'unrestricted|bypass', '!process'],
    ['system.change', 'reg', '^add|delete|import', MACHINE_KEY],
    ['system.change', `${REGISTRY_WRITERS} remove-item remove-itemproperty`, MACHINE_KEY],
    [
      'cloud.destroy',
      'remove-azresourcegroup remove-azvm remove-azstorageaccount remove-s3bucket remove-ec2instance remove-vm',
    ],
  ],
};
